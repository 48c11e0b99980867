import { setTimeout as sleep } from 'node:timers/promises';

export interface Feed<Item> {
  items: Item[];
  perSecond: number;
  /** `count` starts at 1 and goes on when the items start over. */
  write: (item: Item, count: number) => Promise<unknown>;
  /** Called for the first of each series of failures. */
  onFailure: (error: unknown) => void;
}

/** Writes the items one by one, over and over, until the signal aborts. An item that fails is tried again. */
export async function feed<Item>(
  { items, perSecond, write, onFailure }: Feed<Item>,
  signal: AbortSignal,
): Promise<void> {
  let written = 0;
  let failing = false;
  while (!signal.aborted) {
    // Started first, so that the write's own time is part of the pause.
    const pause = sleep(1000 / perSecond);
    try {
      await write(items[written % items.length]!, written + 1);
      written += 1;
      failing = false;
    } catch (error) {
      if (!failing && !signal.aborted) onFailure(error);
      failing = true;
    }
    await pause;
  }
}
