import pRetry from 'p-retry';

/** `fetch` for Connect's API. The worker is shared, so another test may have it rebalancing at any moment. */
export function fetchConnect(url: string, init: RequestInit = {}): Promise<Response> {
  const attempt = async () => {
    const response = await fetch(url, init);
    const text = response.ok ? '' : await response.clone().text();
    if (/rebalance|stale config|conflicting operation/i.test(text)) throw new Error(text);
    return response;
  };
  return pRetry(attempt, { retries: 200, minTimeout: 100, factor: 1 });
}
