import type { HttpEndpoint } from '../../contract/connection.ts';
import type { Compatibility } from '../../contract/schemas/schema.ts';
import { HeddleError, notFound } from '../../platform/errors.ts';
import { HttpPeer, type OutboundRequest } from '../../platform/outbound.ts';
import {
  failure,
  isMissing,
  toRegistered,
  toRequest,
  toSource,
  type SchemaAnswer,
  type VersionAnswer,
} from './answers.ts';
import type * as T from './types.ts';

/** Also where Apicurio cuts a list that it cannot page. */
const PAGE_SIZE = 1000;
/** A page of records waits for its schemas, and has only a few seconds itself. */
const DECODING_TIMEOUT_MS = 3000;

function segment(subject: string): string {
  if (/^\.{0,2}$/.test(subject)) throw new HeddleError('invalid', `"${subject}" cannot name a subject.`);
  return encodeURIComponent(subject);
}

/**
 * A schema registry that speaks Confluent's API. A read gives null for what the registry does not have.
 * Only `register`, `setCompatibility` and `deleteSubject` change anything.
 */
export class RegistryClient {
  readonly #peer: HttpPeer;

  constructor(endpoint: HttpEndpoint) {
    this.#peer = new HttpPeer('The schema registry', endpoint);
  }

  async ping(signal?: AbortSignal): Promise<void> {
    await this.#subjectPage(0, 1, signal);
  }

  /** Some registries ignore `offset` and `limit`, so paging also stops at a page with nothing new. */
  async subjects(signal?: AbortSignal): Promise<T.SubjectList> {
    const names = new Set<string>();
    for (let offset = 0; ; offset += PAGE_SIZE) {
      const page = await this.#subjectPage(offset, PAGE_SIZE, signal);
      const before = names.size;
      for (const name of page) names.add(name);
      if (page.length !== PAGE_SIZE) return { names: [...names], complete: true };
      if (names.size === before) return { names: [...names], complete: false };
    }
  }

  async versions(subject: string): Promise<number[] | null> {
    const versions = await this.#ask<number[]>({ path: `/subjects/${segment(subject)}/versions` });
    return versions?.length ? versions.toSorted((a, b) => a - b) : null;
  }

  async version(
    subject: string,
    version: number | 'latest',
    signal?: AbortSignal,
  ): Promise<T.RegisteredSchema | null> {
    const path = `/subjects/${segment(subject)}/versions/${version}`;
    const answer = await this.#ask<VersionAnswer>({ path, signal });
    return answer && toRegistered(subject, answer);
  }

  /** Like `version`, but it also finds a soft-deleted one, which old records may still need. */
  async referenced({ subject, version }: T.SubjectAndVersion): Promise<T.SchemaSource | null> {
    const path = `/subjects/${segment(subject)}/versions/${version}`;
    const answer = await this.#ask<SchemaAnswer>({
      path,
      query: { deleted: true },
      timeoutMs: DECODING_TIMEOUT_MS,
    });
    return answer && toSource(answer);
  }

  async schema(schemaId: number): Promise<T.SchemaSource | null> {
    const answer = await this.#ask<SchemaAnswer>({
      path: `/schemas/ids/${schemaId}`,
      timeoutMs: DECODING_TIMEOUT_MS,
    });
    return answer && toSource(answer);
  }

  async versionsOf(schemaId: number): Promise<T.SubjectAndVersion[]> {
    const found = await this.#ask<T.SubjectAndVersion[]>({ path: `/schemas/ids/${schemaId}/versions` });
    return (found ?? []).map(({ subject, version }) => ({ subject, version }));
  }

  /** The ids of the schemas that refer to this version. */
  async referencedBy({ subject, version }: T.SubjectAndVersion): Promise<number[]> {
    const path = `/subjects/${segment(subject)}/versions/${version}/referencedby`;
    return (await this.#ask<number[]>({ path })) ?? [];
  }

  /** The version of the subject that holds this very schema. */
  async find(subject: string, source: T.SchemaSource): Promise<T.RegisteredSchema | null> {
    const request = { method: 'POST', path: `/subjects/${segment(subject)}`, body: toRequest(source) };
    const answer = await this.#ask<VersionAnswer>(request);
    return answer && toRegistered(subject, answer);
  }

  /** The level in force: the subject's own, else the registry's. */
  async compatibility(subject: string): Promise<Compatibility> {
    const own = await this.#level({ path: `/config/${segment(subject)}`, query: { defaultToGlobal: true } });
    if (own && own !== 'NONE') return own;
    const global = (await this.#level({ path: '/config' })) ?? 'NONE';
    // Apicurio 2 says NONE of any subject without a rule of its own, and then enforces the global one.
    return !own || global === 'NONE' || (await this.#isApicurio2()) ? global : own;
  }

  async setCompatibility(subject: string, compatibility: Compatibility): Promise<void> {
    await this.#require(subject, {
      method: 'PUT',
      path: `/config/${segment(subject)}`,
      body: { compatibility },
    });
  }

  /** Against the latest version, or against all for a transitive level. The subject must exist. */
  async verdict(subject: string, source: T.SchemaSource, level: Compatibility): Promise<T.Verdict> {
    // Apicurio 3 answers "incompatible" under NONE, and then registers the schema.
    if (level === 'NONE') return { compatible: true, messages: [] };
    const versions = `/compatibility/subjects/${segment(subject)}/versions`;
    const answer = await this.#require<{
      is_compatible: boolean;
      messages?: string[];
      reason?: string | null;
    }>(subject, {
      method: 'POST',
      path: level.endsWith('_TRANSITIVE') ? versions : `${versions}/latest`,
      query: { verbose: true },
      body: toRequest(source),
    });
    if (answer.is_compatible) return { compatible: true, messages: [] };
    return { compatible: false, messages: answer.messages ?? (answer.reason ? [answer.reason] : []) };
  }

  /** Gives the schema's id. Throws `conflict` for an incompatible schema and `invalid` for a broken one. */
  async register(subject: string, source: T.SchemaSource): Promise<number> {
    const request = {
      method: 'POST',
      path: `/subjects/${segment(subject)}/versions`,
      body: toRequest(source),
    };
    return (await this.#require<{ id: number }>(subject, request)).id;
  }

  async deleteSubject(subject: string): Promise<void> {
    await this.#require(subject, { method: 'DELETE', path: `/subjects/${segment(subject)}` });
  }

  async #level(request: OutboundRequest): Promise<Compatibility | undefined> {
    return (await this.#ask<{ compatibilityLevel?: Compatibility }>(request))?.compatibilityLevel;
  }

  /** It has no `/schemas`, and gives an unknown route the error code 0. */
  async #isApicurio2(): Promise<boolean> {
    const request = { path: '/schemas', query: { limit: 1, latestOnly: true } };
    const { status, data } = await this.#peer.send<{ error_code?: number } | null>(request);
    return status === 404 && data?.error_code === 0;
  }

  async #subjectPage(offset: number, limit: number, signal?: AbortSignal): Promise<string[]> {
    const answer = await this.#peer.send({ path: '/subjects', query: { offset, limit }, signal });
    if (answer.status !== 200 || !Array.isArray(answer.data)) throw failure(this.#peer.label, answer);
    return answer.data as string[];
  }

  async #require<A>(subject: string, request: OutboundRequest): Promise<A> {
    const answer = await this.#ask<A>(request);
    if (answer === null) throw notFound('subject', subject);
    return answer;
  }

  async #ask<A>(request: OutboundRequest): Promise<A | null> {
    const answer = await this.#peer.send<A>(request);
    if (answer.status === 200 && typeof answer.data === 'object') return answer.data;
    if (isMissing(answer)) return null;
    throw failure(this.#peer.label, answer);
  }
}
