import { createHash, timingSafeEqual } from 'node:crypto';

/** Tools made for Connect know only basic authentication, so the token is also taken as its password. */
export function presentedToken(authorization = ''): string {
  const [, scheme = '', credentials = ''] = /^(\w+) +(.*)$/.exec(authorization) ?? [];
  if (scheme.toLowerCase() === 'bearer') return credentials;
  if (scheme.toLowerCase() !== 'basic') return '';
  return Buffer.from(credentials, 'base64')
    .toString()
    .replace(/^[^:]*:/, '');
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

export const sameSecret = (a: string, b: string): boolean => timingSafeEqual(digest(a), digest(b));
