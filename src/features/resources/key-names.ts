const SOUNDS_SECRET =
  /password|passwd|passphrase|pwd|secret|token|credential|jaas|authorization|user\.info|keyfile$|\bpass$|(?:api|access|account|private|keystore|license|auth|sas|ssl|tls)[._-]?key(?!store|manager)/i;
const ONLY_DESCRIBES =
  /[._-](?:url|uri|endpoint|type|source|class|provider|path|location|enabled?|id|name|ms|seconds|fields?|size)$/i;
const NAMES_A_HOST = /(?:host|hostname|server|url|uri|endpoint|port|broker|address|addresse|point)s?$/i;

export const soundsSecret = (key: string): boolean => SOUNDS_SECRET.test(key) && !ONLY_DESCRIBES.test(key);

export const namesAHost = (key: string): boolean => NAMES_A_HOST.test(key);
