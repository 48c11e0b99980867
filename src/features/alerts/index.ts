export { Alerts } from './alerts.ts';
export { fits, selector } from './patterns.ts';
export { SilenceStore } from './silence-store.ts';
