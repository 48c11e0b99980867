import { pointer } from '../../contract/problem.ts';
import type { CommonSpec, Rendered, ResourceKind } from '../../contract/resource.ts';
import { invalid, invalidField } from '../../platform/errors.ts';
import type { Validator } from '../../platform/validation.ts';
import type { Lookup, WriteContext } from './kind-rules.ts';
import type { Path } from './leaves.ts';
import { restoreParameters, scrubbed } from './made-secrets.ts';
import { merged, partsAt, without, writtenFields } from './own-fields.ts';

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

export interface MakingParts {
  kind: ResourceKind;
  makers: Maker[];
  /** Without one, what is made is not checked against the kind's schema. */
  validator?: Validator;
  /** What a read of the resource gives now. */
  view?: () => Promise<unknown>;
}

type Context<S extends CommonSpec> = Lookup &
  Partial<Pick<WriteContext<S, unknown>, 'previous' | 'echoedId'>>;

/**
 * Completes a document from its template. What it repeats of an earlier rendering is an echo of a read, and gives way.
 * Any other value for a field that the template sets is refused, since the next rendering would undo it.
 */
export async function makeDocument<S extends CommonSpec>(
  written: S,
  context: Context<S>,
  { kind, makers, validator, view }: MakingParts,
): Promise<Making<S>> {
  const { previous } = context;
  const document = writtenFields(written, kind);
  const making: Making<S> = { document, flows: [], secret: new Set(), restored: new Set() };
  const rendered: Rendered[] = [];
  for (const maker of makers) {
    if (!maker.applies(kind, making.document)) continue;
    restoreParameters(making, maker.field, previous);
    const made = await maker.make(kind, making.document, context, making.secret).catch((error: unknown) => {
      throw scrubbed(error, making);
    });
    if (made.uses.some((used) => used.kind === kind.kind && used.name === document.name))
      throw invalidField(`/${maker.field}`, `${made.from} would make the ${kind.noun} from itself`);
    making.flows.push(...made.flows);
    for (const path of made.secretPaths) making.secret.add(pointer(path));

    const given = writtenFields(made.fields, kind);
    // A read that is sent back with a template added hands its fields over to that.
    const handedOver = context.echoedId === undefined ? [] : Object.keys(given).map((key) => pointer([key]));
    const echoed = previous?.masked.rendered?.find(({ by }) => by === maker.by)?.fields ?? handedOver;
    const echoes = previous ? [await view?.(), previous.spec].map((read) => partsAt(read, echoed)) : [];
    const own = [...echoes, given].reduce<S>(without, making.document);
    const isNamedAlike = given.name === document.name;
    const { value, fields, clashes } = merged(own, isNamedAlike ? { ...given, name: undefined } : given);
    if (clashes.length > 0) {
      const errors = clashes.map((path) => ({ path, message: `is set by ${made.from}` }));
      const detach =
        maker.by === 'template' ? ', or leave out `template` to keep the fields and drop the template' : '';
      throw invalid(errors, `Change \`${maker.field}\` instead${detach}.`);
    }
    making.document = value as S;
    rendered.push({ by: maker.by, fields, uses: made.uses });
    const errors = validator?.errors(kind.spec, value) ?? [];
    if (errors.length > 0) throw invalid(errors, `This is what ${made.from} gives with these values.`);
  }
  if (rendered.length > 0) making.document = { ...making.document, rendered };
  return making;
}
