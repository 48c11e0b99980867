import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';

export interface Timed {
  ms: number;
  body: Buffer;
}

/** From the request to the last byte, uncompressed. */
export async function timedGet(url: string): Promise<Timed> {
  const start = performance.now();
  const [response] = (await once(get(url, { agent: false }), 'response')) as [IncomingMessage];
  const chunks: Buffer[] = [];
  await once(
    response.on('data', (chunk: Buffer) => chunks.push(chunk)),
    'end',
  );
  const ms = performance.now() - start;
  const body = Buffer.concat(chunks);
  if (response.statusCode !== 200)
    throw new Error(`${url} answered ${response.statusCode}: ${body.toString()}`);
  return { ms, body };
}

/** The value of the first series that starts with this text. */
export function valueOf(metrics: Buffer, series: string): number {
  const at = metrics.indexOf(`\n${series}`);
  if (at < 0) throw new Error(`The scrape has no ${series}`);
  return Number(
    metrics
      .toString('utf8', at, metrics.indexOf('\n', at + 1))
      .split(' ')
      .at(-1),
  );
}

/** Fails a scrape that is fast because it is incomplete. */
export function requireSeries(metrics: Buffer, name: string, least: number): void {
  const count = metrics.toString().split(`\n${name}{`).length - 1;
  if (count < least) throw new Error(`The scrape has ${count} series of ${name}, not ${least}`);
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1]!;
}
