// Apart from index.ts, so that the CLI can build its flags without loading the server.
export { settings, type Setting } from '../platform/settings.ts';
