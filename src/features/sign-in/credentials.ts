import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';

/** Tools made for Connect know only basic authentication, so the token is also taken as its password. */
export function presentedToken(authorization = ''): string {
  const [, scheme = '', credentials = ''] = /^(\w+) +(.*)$/.exec(authorization) ?? [];
  if (scheme.toLowerCase() === 'bearer') return credentials;
  if (scheme.toLowerCase() !== 'basic') return '';
  return Buffer.from(credentials, 'base64')
    .toString()
    .replace(/^[^:]*:/, '');
}

export function newSecret(): string {
  return randomBytes(32).toString('base64url');
}

/** What is stored of a secret. A slow hash would add nothing to 256 random bits. */
export function hashOf(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}

export function sameSecret(a: string, b: string): boolean {
  return timingSafeEqual(Buffer.from(hashOf(a)), Buffer.from(hashOf(b)));
}
