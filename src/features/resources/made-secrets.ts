import { isDeepStrictEqual } from 'node:util';
import { MASK } from '../../contract/fields.ts';
import { pointer } from '../../contract/problem.ts';
import { HeddleError, invalid, invalidField } from '../../platform/errors.ts';
import { isReference, maskEmbedded, spans } from './embedded-secrets.ts';
import { mapTexts, textsOf, valueAt, type Path } from './leaves.ts';
import type { Flow, Making, Piece } from './making.ts';
import { HOST_CHANGED, isCommon, keepsHosts, restoreSecrets, scrub, type SpecPair } from './secrets.ts';

const textOf = (pieces: Piece[]): string => pieces.map(({ text }) => text).join('');
const isFrom = ({ from }: Piece, pointers: Set<string>): boolean => !!from && pointers.has(pointer(from));
const canHide = ({ text }: Piece): boolean => text !== '' && !isReference(text);
const isSecret = (piece: Piece, secret: Set<string>): boolean =>
  (piece.secret || isFrom(piece, secret)) && canHide(piece);

/** Puts the stored secrets in place of masks among the parameters. What was secret stays so while it has that value. */
export function restoreParameters<S>(making: Making<S>, field: string, previous: SpecPair | undefined): void {
  const given = { [field]: valueAt(making.document, [field]) };
  const { spec } = restoreSecrets<unknown>(given, previous, () => null);
  for (const [text, path] of textsOf(spec)) {
    if (text !== valueAt(given, path)) making.restored.add(pointer(path));
    if (valueAt(previous?.masked, path) === MASK && valueAt(previous?.spec, path) === text)
      making.secret.add(pointer(path));
  }
  making.document = { ...making.document, ...(spec as object) };
}

/** A masked parameter stands for the stored secret only while the fields that it lands in go to the same host. */
export function checkDestinations<S>(
  { flows, restored }: Making<S>,
  spec: S,
  before: S,
  destinations: (spec: S, path: Path) => unknown,
): void {
  const moved = new Set<string>();
  const origins = new Map([...restored].map((at) => [at, at]));
  for (const { path, pieces } of flows) {
    const origin = pieces.map(({ from }) => from && origins.get(pointer(from))).find(Boolean);
    if (!origin) continue;
    origins.set(pointer(path), origin);
    const earlier = valueAt(before, path);
    const stays =
      pieces.length === 1 || keepsHosts(textOf(pieces), typeof earlier === 'string' ? earlier : '');
    if (!stays || !isDeepStrictEqual(destinations(spec, path), destinations(before, path))) moved.add(origin);
  }
  if (moved.size === 0) return;
  const errors = [...moved].map((path) => ({ path, message: HOST_CHANGED }));
  throw invalid(errors, 'Send the secret itself. If a template moves it, apply the two together.');
}

/** The pieces of a value that the kind's own masks hide. */
function hiddenPieces({ pieces }: Flow, isWholly: boolean, secret: Set<string>): Piece[] {
  // A value that holds a known secret is masked for that one, which says nothing of its other pieces.
  if (isWholly && !pieces.some((piece) => isSecret(piece, secret))) return pieces;
  const found = spans(textOf(pieces));
  let end = 0;
  return pieces.filter(({ text }) => {
    const start = end;
    end += text.length;
    // A parameter that is a whole URL has its own secret masked as any text has.
    return maskEmbedded(text) === text && found.some((span) => span.start < end && span.end > start);
  });
}

/** Only text can be masked, and a secret is never expanded, which must hold for the next rendering as for this. */
function requireAsGiven({ from, text }: Piece, spec: unknown): void {
  const given = from && valueAt(spec, from);
  if (!from || given === text) return;
  if (typeof given !== 'string')
    throw invalidField(pointer(from), 'is a secret, so it must be text', 'Put it in quotes.');
  throw invalidField(
    pointer(from),
    'is a secret that holds ##',
    "List it in the template's secretParameters.",
  );
}

/** Masks the parameters that land in a secret field, and then every field that a secret lands in. Throws `invalid`. */
export function maskFlows<S>({ flows, secret: known }: Making<S>, spec: S, masked: S): S {
  if (flows.length === 0 && known.size === 0) return masked;
  const secret = new Set(known);
  for (const flow of flows.toReversed()) {
    const shown = valueAt(masked, flow.path);
    const isWholly = shown === MASK || secret.has(pointer(flow.path));
    if (!isWholly && shown === valueAt(spec, flow.path)) continue;
    for (const { from } of hiddenPieces(flow, isWholly, secret).filter(canHide))
      if (from) secret.add(pointer(from));
  }
  for (const { path, pieces } of flows) {
    const secrets = pieces.filter((piece) => isSecret(piece, secret));
    const shown = valueAt(masked, path);
    // The text around a piece may keep the secret that it embeds from being recognised.
    const isBare = ({ text }: Piece): boolean => String(shown).includes(text) && maskEmbedded(text) !== text;
    if (pieces.length > 1 && pieces.some(isBare)) secret.add(pointer(path));
    if (secrets.length === 0) continue;
    for (const piece of secrets) requireAsGiven(piece, spec);
    if (isCommon(path)) throw invalidField(pointer(path), 'is shown to everyone, so it cannot hold a secret');
    const hidden = pieces.map((piece) => (secrets.includes(piece) ? MASK : piece.text)).join('');
    // A partial mask can be sent back only where the secret is recognised by its place in the text.
    if (hidden !== shown) secret.add(pointer(path));
  }
  return mapTexts(masked, (text, path) =>
    secret.has(pointer(path)) && text !== '' && !isReference(text) ? MASK : text,
  );
}

/** A check may quote a field that it does not know to hold a secret. */
export function scrubbed<S>(error: unknown, { flows, secret }: Making<S>): unknown {
  const secrets = flows.flatMap(({ pieces }) => pieces.filter((piece) => isSecret(piece, secret)));
  if (!(error instanceof HeddleError) || secrets.length === 0) return error;
  const texts = secrets.map(({ text }) => text);
  return new HeddleError(error.code, scrub(error.message, texts), {
    hint: error.hint && scrub(error.hint, texts),
    errors: error.errors?.map(({ path, message }) => ({ path, message: scrub(message, texts) })),
  });
}
