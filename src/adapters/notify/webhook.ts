import { API_VERSION } from '../../contract/resource.ts';
import type { Format } from './format.ts';

export const webhook: Format = {
  batchSize: 100,
  body: (notices, occasion) => ({
    apiVersion: API_VERSION,
    alerts: notices.map((notice) => ({ ...notice, url: occasion.linkTo(notice) ?? null })),
  }),
};
