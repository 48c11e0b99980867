import { isDeepStrictEqual } from 'node:util';
import { asWritten } from '../../contract/as-written.ts';
import { pointer } from '../../contract/problem.ts';
import type { CommonSpec, Rendered, ResourceKind } from '../../contract/resource.ts';
import { invalid, invalidField } from '../../platform/errors.ts';
import type { Validator } from '../../platform/validation.ts';
import type { Lookup, Resource } from './kind-rules.ts';
import { valueAt, type Path } from './leaves.ts';
import { restoreParameters, scrubbed } from './made-secrets.ts';
import { merged, without, withoutEchoes, writtenFields } from './own-fields.ts';

/** A stretch of a rendered value. */
export interface Piece {
  text: string;
  secret: boolean;
  /** The field of the document that it was taken from, if it is a parameter. */
  from?: Path;
}

/** What one rendered value is made of, so that a secret can be followed to wherever it lands. */
export interface Flow {
  path: Path;
  pieces: Piece[];
}

export interface Made {
  /** In words: `the template "sink"`. */
  from: string;
  fields: Record<string, unknown>;
  flows: Flow[];
  uses: Rendered['uses'];
  /** The parameters that are known to be secret, whether they land anywhere or not. */
  secretPaths: Path[];
}

/** Gives a document more fields, rendered from some of its own. */
export interface Maker {
  by: Rendered['by'];
  /** The field that holds the parameters. */
  field: string;
  /** The kinds that it may read. A write to one of those looks for what was made from it. */
  reads(): ResourceKind[];
  applies(kind: ResourceKind, document: CommonSpec): boolean;
  /** The parameters are in clear; `secret` points to those that were secret before. Throws `invalid`. */
  make(kind: ResourceKind, document: CommonSpec, lookup: Lookup, secret: Set<string>): Promise<Made>;
}

/** A whole document, and how secrets got into it. */
export interface Making<S> {
  document: S;
  flows: Flow[];
  /** Pointers to the parameters that are secret. */
  secret: Set<string>;
  /** Pointers to the parameters that came as masks, and were restored. */
  restored: Set<string>;
}

interface MakingParts<S extends CommonSpec> {
  kind: ResourceKind;
  makers: Maker[];
  /** Without one, what is made is not checked against the kind's schema. */
  validator?: Validator;
  /** What a read of the resource gives now. */
  view: (resource: Resource<S>) => Promise<CommonSpec> | CommonSpec;
}

/**
 * The document and what was made for it as one. A value of its own for a field that was made is refused, since the next
 * rendering would undo it, unless `replaced` has that value too.
 */
function joined<S extends CommonSpec>(
  document: S,
  { by, field }: Maker,
  { from, fields }: Made,
  replaced: unknown[],
): { document: S; fields: string[] } {
  const reserved = ['template', field].find((key) => key in fields);
  if (reserved)
    throw invalidField(`/${reserved}`, `cannot be set by ${from}`, 'To build on a template, include it.');
  const { name = document.name, ...given } = fields;
  if (name !== document.name) throw invalidField('/name', `differs from the name that ${from} gives`);
  const { value, clashes } = merged(without(document, given), given);
  const errors = clashes
    .filter(
      (path) => !replaced.some((read) => isDeepStrictEqual(valueAt(read, path), valueAt(document, path))),
    )
    .map((path) => ({ path: pointer(path), message: `is set by ${from}` }));
  if (errors.length > 0) {
    const detach =
      by === 'template' ? ', or leave out `template` to keep the fields and drop the template' : '';
    throw invalid(errors, `Change \`${field}\` instead${detach}.`);
  }
  return { document: value as S, fields: merged(without(value as S, given), given).fields };
}

/**
 * Completes a document from its template. If it is a read that is sent back, what it repeats of the last rendering
 * gives way to the new one, as do its old values when it is given a template.
 */
export async function makeDocument<S extends CommonSpec>(
  written: S,
  { previous, ...lookup }: Lookup & { previous: Resource<S> | undefined },
  { kind, makers, validator, view }: MakingParts<S>,
): Promise<Making<S>> {
  const document = writtenFields(written, kind);
  const making: Making<S> = { document, flows: [], secret: new Set(), restored: new Set() };
  const rendered: Rendered[] = [];
  for (const maker of makers) {
    if (!maker.applies(kind, making.document)) continue;
    const reads =
      previous && ('id' in written || written.rendered) ? [await view(previous), previous.spec] : [];
    for (const read of reads)
      making.document = withoutEchoes(making.document, read, asWritten(read, maker.by));
    restoreParameters(making, maker.field, previous);
    const made = await maker.make(kind, making.document, lookup, making.secret).catch((error: unknown) => {
      throw scrubbed(error, making);
    });
    if (made.uses.some((used) => used.kind === kind.kind && used.name === document.name))
      throw invalidField(`/${maker.field}`, `${made.from} would make the ${kind.noun} from itself`);
    making.flows.push(...made.flows);
    for (const path of made.secretPaths) making.secret.add(pointer(path));

    const whole = joined(
      making.document,
      maker,
      { ...made, fields: writtenFields(made.fields, kind) },
      reads,
    );
    making.document = whole.document;
    rendered.push({ by: maker.by, fields: whole.fields, uses: made.uses });
    const errors = validator?.errors(kind.spec, making.document) ?? [];
    if (errors.length > 0) throw invalid(errors, `This is what ${made.from} gives with these values.`);
  }
  if (rendered.length > 0) making.document = { ...making.document, rendered };
  return making;
}
