import type { HttpEndpoint } from '../../contract/connection.ts';
import { HeddleError, messageOf } from '../../platform/errors.ts';
import { HttpPeer } from '../../platform/outbound.ts';
import { parseExporter } from './jmx-exporter.ts';
import { JOLOKIA_REQUEST, parseJolokia, type JolokiaAnswer } from './jolokia.ts';
import type { WorkerCounters } from './task-counters.ts';

const TIMEOUT_MS = 8000;

/** The Jolokia agent or the Prometheus JMX exporter of one worker. */
export class MetricsAgent {
  readonly #peer: HttpPeer;
  readonly #isJolokia: boolean;

  constructor(endpoint: HttpEndpoint) {
    this.#isJolokia = /\/jolokia\/?$/.test(endpoint.url);
    this.#peer = new HttpPeer(this.#isJolokia ? 'Jolokia' : 'The JMX exporter', endpoint);
  }

  async read(signal?: AbortSignal): Promise<WorkerCounters> {
    const request = this.#isJolokia
      ? { method: 'POST', path: '/', body: JOLOKIA_REQUEST }
      : { text: true, headers: { accept: 'text/plain' } };
    const { status, data } = await this.#peer.send({ ...request, signal, timeoutMs: TIMEOUT_MS });
    try {
      if (status !== 200) throw new Error(`status ${status}`);
      if (this.#isJolokia) return parseJolokia([data].flat() as JolokiaAnswer[]);
      if (!/^kafka_connect_/m.test(data as string)) throw new Error('no kafka_connect_ series');
      return parseExporter(data as string);
    } catch (error) {
      throw new HeddleError('unavailable', `${this.#peer.label} gave no counters: ${messageOf(error)}`, {
        hint: 'A Jolokia URL ends in /jolokia. Any other is read as a JMX exporter.',
      });
    }
  }
}
