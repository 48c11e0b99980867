import type { Config } from '../../platform/config.ts';
import type { Peer } from '../../platform/http/handlers.ts';

/** A cookie that scripts cannot read. It is Lax, since a browser comes back from the provider by another site's redirect. */
export class Cookie {
  readonly #name: string;
  readonly #attributes: string;

  constructor(name: string, { publicUrl, basePath }: Pick<Config, 'publicUrl' | 'basePath'>) {
    const secure = publicUrl?.startsWith('https:');
    // The prefix keeps a neighbouring subdomain from planting its own, but is allowed only at the root.
    this.#name = secure && !basePath ? `__Host-${name}` : name;
    this.#attributes = `Path=${basePath || '/'}; HttpOnly; SameSite=Lax${secure ? '; Secure' : ''}`;
  }

  read({ headers }: Peer): string | undefined {
    const start = `${this.#name}=`;
    const pair = headers.cookie?.split(/; */).find((text) => text.startsWith(start));
    return pair?.slice(start.length) || undefined;
  }

  /** A Set-Cookie header. */
  set(value: string, seconds: number): string {
    return `${this.#name}=${value}; Max-Age=${Math.round(seconds)}; ${this.#attributes}`;
  }

  clear(): string {
    return this.set('', 0);
  }
}
