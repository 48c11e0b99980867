import { SERVICE_PREFIX } from '../../contract/sign-in.ts';
import type { OidcConfig } from '../../platform/config.ts';
import { HeddleError } from '../../platform/errors.ts';

export type Claims = Record<string, unknown>;

export const ADMIN = 'admin';
/** What Heddle calls itself, and callers who are not the provider's. */
const RESERVED = new Set([ADMIN, 'local', 'anonymous', 'heddle', 'settings']);
const MAX_NAME_LENGTH = 200;

/** A claim's own name may hold dots, as a URL does; only otherwise do they lead into an object. */
export function claimAt(claims: Claims, name: string): unknown {
  const keys = Object.hasOwn(claims, name) ? [name] : name.split('.');
  return keys.reduce<unknown>(
    (value, key) =>
      value instanceof Object && Object.hasOwn(value, key) ? (value as Claims)[key] : undefined,
    claims,
  );
}

/** Throws `forbidden` for an account that has no name which Heddle can trust. */
export function userFrom(
  claims: Claims,
  { nameClaim, groupsClaim }: Pick<OidcConfig, 'nameClaim' | 'groupsClaim'>,
): { name: string; groups: string[] } {
  const name = claimAt(claims, nameClaim);
  if (typeof name !== 'string' || !name.trim() || name.length > MAX_NAME_LENGTH || /\p{C}/u.test(name)) {
    throw new HeddleError(
      'forbidden',
      `The claim "${nameClaim}" is missing, or is not a line of at most ${MAX_NAME_LENGTH} characters.`,
    );
  }
  const plain = name.trim().toLowerCase();
  if (RESERVED.has(plain) || plain.startsWith(SERVICE_PREFIX))
    throw new HeddleError('forbidden', `The name "${name}" is reserved.`);
  // Some providers send the flag as text, and some vouch for every address without sending it.
  if (nameClaim === 'email' && [false, 'false'].includes(claims.email_verified as string))
    throw new HeddleError('forbidden', `The provider has not verified the address "${name}".`);
  const groups = [claimAt(claims, groupsClaim)].flat().filter((group) => typeof group === 'string');
  return { name, groups: [...new Set(groups)] };
}
