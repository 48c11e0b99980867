import { Mismatch } from './format.ts';

/** No decimal is read or written beyond this many digits or places, since the cost grows faster than the length. */
const MAX_DIGITS = 2000;

/** The number `unscaled` / 10^`scale`. */
export interface Decimal {
  unscaled: bigint;
  scale: number;
}

/** Null for text that is not a number. */
export function parseDecimal(text: string): Decimal | null {
  const match = text.length <= MAX_DIGITS && /^([+-]?\d+)(?:\.(\d+))?(?:e([+-]?\d{1,3}))?$/i.exec(text);
  if (!match) return null;
  const [, whole = '', fraction = '', exponent = '0'] = match;
  return { unscaled: BigInt(whole + fraction), scale: fraction.length - Number(exponent) };
}

function widen({ unscaled, scale }: Decimal, to: number): bigint {
  return unscaled * 10n ** BigInt(to - scale);
}

export function compareDecimals(a: Decimal, b: Decimal): number {
  const scale = Math.max(a.scale, b.scale);
  return Math.sign(Number(widen(a, scale) - widen(b, scale)));
}

/** The unscaled integer of `text` at a fixed scale. It never rounds. */
export function unscale(text: string, type: { precision: number; scale: number }, path: string): bigint {
  const decimal = parseDecimal(text);
  if (!decimal) throw Mismatch.at(path, 'must be a decimal number');
  const scale = Math.max(decimal.scale, type.scale);
  const [wide, excess] = [widen(decimal, scale), 10n ** BigInt(scale - type.scale)];
  if (wide % excess !== 0n) throw Mismatch.at(path, `must have at most ${type.scale} decimal places`);
  const unscaled = wide / excess;
  if (unscaled.toString().replace('-', '').length > type.precision) {
    throw Mismatch.at(path, `must have at most ${type.precision - type.scale} digits before the point`);
  }
  return unscaled;
}

/** `bytes` hold the unscaled integer in big-endian two's complement. */
export function showDecimal(bytes: Buffer, scale: number): string {
  if (Math.max(bytes.length * 2, Math.abs(scale)) > MAX_DIGITS) throw new Error('a decimal is too long');
  const unscaled = BigInt.asIntN(bytes.length * 8, BigInt(`0x0${bytes.toString('hex')}`));
  if (scale <= 0) return widen({ unscaled, scale }, 0).toString();
  const digits = (unscaled < 0n ? -unscaled : unscaled).toString().padStart(scale + 1, '0');
  return `${unscaled < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

/** Big-endian two's complement, in at least `size` bytes. */
export function twosComplement(integer: bigint, size = 1): Buffer {
  let length = size;
  while (BigInt.asIntN(length * 8, integer) !== integer) length++;
  const hex = BigInt.asUintN(length * 8, integer).toString(16);
  return Buffer.from(hex.padStart(length * 2, '0'), 'hex');
}
