import { useEffect, useState } from 'react';
import type { FollowQuery, TopicRecord } from '../../../contract/schemas/records.ts';
import { useClient } from '../../shared/api.ts';

export const KEPT_RECORDS = 200;
const DRAW_MS = 300;

interface Following {
  started: boolean;
  /** Newest first. */
  records: TopicRecord[];
  received: number;
  notice: string | null;
  /** Set once the stream has ended. */
  error: Error | null;
}

const initial: Following = { started: false, records: [], received: 0, notice: null, error: null };

/** Follows a topic while mounted. However fast records come, it keeps and draws a bounded number. */
export function useFollow(topic: string, query: FollowQuery): Following {
  const client = useClient();
  const [following, setFollowing] = useState(initial);
  const request = JSON.stringify(query);
  useEffect(() => {
    const stop = new AbortController();
    let latest = initial;
    const follow = async (): Promise<never> => {
      const input = { params: { topic }, query: JSON.parse(request) as FollowQuery, signal: stop.signal };
      for await (const line of client.stream('records.follow', input)) {
        if (line.event === 'start') latest = { ...latest, started: true };
        else if (line.event === 'notice') latest = { ...latest, notice: line.message };
        else {
          const records = [line, ...latest.records.slice(0, KEPT_RECORDS - 1)];
          latest = { ...latest, records, received: latest.received + 1 };
        }
      }
      throw new Error('Heddle ended the stream.');
    };
    follow().catch((error: Error) => (latest = { ...latest, error }));
    const timer = setInterval(() => setFollowing(latest), DRAW_MS);
    return () => {
      stop.abort();
      clearInterval(timer);
    };
  }, [client, topic, request]);
  return following;
}
