import type { Collection, Db } from 'mongodb';

export interface ChannelHealth {
  lastSuccess?: Date;
  error: string | null;
}

/** How the last request to each channel went, by the channel's id. */
export class ChannelStore {
  readonly #channels: Collection<ChannelHealth & { _id: string }>;

  constructor(db: Db) {
    this.#channels = db.collection('alert_channel_health');
  }

  async all(): Promise<Map<string, ChannelHealth>> {
    return new Map((await this.#channels.find().toArray()).map(({ _id, ...health }) => [_id, health]));
  }

  /** Gives the error before this one. */
  async record(id: string, health: ChannelHealth): Promise<string | null> {
    const before = await this.#channels.findOneAndUpdate({ _id: id }, { $set: health }, { upsert: true });
    return before?.error ?? null;
  }

  async keepOnly(ids: string[]): Promise<void> {
    await this.#channels.deleteMany({ _id: { $nin: ids } });
  }
}
