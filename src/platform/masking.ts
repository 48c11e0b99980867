import { MASK } from '../contract/fields.ts';

/** A short secret is masked only as a word of its own: inside another word, the gap would give it away. */
const SHORT = 12;

/** Masks each of the secrets wherever a text has it, as it is or as in a URL. */
export function maskIn(text: string, secrets: string[]): string {
  const forms = secrets.flatMap((secret) => [secret, encodeURIComponent(secret.toWellFormed())]);
  return [...new Set(forms)]
    .sort((a, b) => b.length - a.length)
    .reduce(
      (result, secret) =>
        result.replaceAll(secret, (_, at: number) => {
          const neighbours = (result[at - 1] ?? '') + (result[at + secret.length] ?? '');
          return secret.length < SHORT && /[a-z\d]/i.test(neighbours) ? secret : MASK;
        }),
      text,
    );
}
