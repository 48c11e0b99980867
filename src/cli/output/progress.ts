import type { Terminal } from '../terminal.ts';
import { harmless } from './text.ts';

const BAR_WIDTH = 24;

export function progressBar(fraction: number): string {
  const bar = '#'.repeat(Math.floor(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '.');
  return `[${bar}] ${Math.floor(fraction * 100)}%`;
}

/** Rewrites the last line of stderr, if that is a terminal. Empty text clears it, as is needed before other output. */
export function showProgress({ stderr, env }: Terminal, text: string): void {
  if (!stderr.isTTY || env.TERM === 'dumb') return;
  // A line that wraps could not be rewritten.
  stderr.write(`\r\x1b[K${harmless(text).slice(0, (stderr.columns || 80) - 1)}`);
}
