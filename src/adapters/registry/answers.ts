import type { SchemaReference, SchemaType } from '../../contract/schemas/schema.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { OutboundAnswer } from '../../platform/outbound.ts';
import type { RegisteredSchema, SchemaSource } from './types.ts';

const MAX_MESSAGE_LENGTH = 2000;

export interface SchemaAnswer {
  schemaType?: SchemaType | null;
  schema: string;
  references?: SchemaReference[] | null;
}

export interface VersionAnswer extends SchemaAnswer {
  id: number;
  version: number;
}

/** Registries leave the type out for Avro. */
export function toSource({ schemaType, schema, references }: SchemaAnswer): SchemaSource {
  return {
    type: schemaType ?? 'AVRO',
    schema,
    references: (references ?? []).map(({ name, subject, version }) => ({ name, subject, version })),
  };
}

export function toRegistered(subject: string, answer: VersionAnswer): RegisteredSchema {
  return { subject, version: answer.version, schemaId: answer.id, ...toSource(answer) };
}

export function toRequest({ type, schema, references }: SchemaSource): SchemaAnswer {
  return { schemaType: type, schema, references };
}

/** A registry's own "no such thing". A bare 404 comes from a wrong base URL or a proxy, and says nothing of the thing. */
export function isMissing({ status, data }: OutboundAnswer<unknown>): boolean {
  return status === 404 && Number((data as { error_code?: unknown } | null)?.error_code) > 40_400;
}

/** Goes by the HTTP status, since registries disagree on `error_code`. */
export function failure(label: string, { status, data }: OutboundAnswer<unknown>): HeddleError {
  const given = (data as { message?: unknown } | null)?.message;
  const reason =
    typeof given === 'string' && given
      ? given.replace(/^[\w.]+Exception: /, '').slice(0, MAX_MESSAGE_LENGTH)
      : `HTTP ${status}`;
  if (status === 409) return new HeddleError('conflict', `The registry refused: ${reason}`);
  if (status === 400 || status === 422) return new HeddleError('invalid', `The registry refused: ${reason}`);
  if (status === 401 || status === 403) {
    return new HeddleError('upstream_error', `${label} refused Heddle's credentials (HTTP ${status}).`, {
      hint: "Check the system's registry user, password or token.",
    });
  }
  if (status === 429 || status > 500) return new HeddleError('unavailable', `${label} answered: ${reason}`);
  if (status === 500) return new HeddleError('upstream_error', `${label} answered: ${reason}`);
  return new HeddleError('upstream_error', `${label} did not answer as a registry does (HTTP ${status}).`, {
    hint: "Check the registry URL's base path. Apicurio's is /apis/ccompat/v7.",
  });
}
