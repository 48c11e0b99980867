import type { SchemaReference, SchemaType } from '../../contract/schemas/schema.ts';

export interface SchemaSource {
  type: SchemaType;
  schema: string;
  references: SchemaReference[];
}

export interface SubjectAndVersion {
  subject: string;
  version: number;
}

export interface RegisteredSchema extends SchemaSource, SubjectAndVersion {
  schemaId: number;
}

export interface SubjectList {
  names: string[];
  /** False when the registry seems to cut its list short and cannot page, as Apicurio 2 does by default. */
  complete: boolean;
}

export interface Verdict {
  compatible: boolean;
  messages: string[];
}
