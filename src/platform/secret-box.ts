import { createCipheriv, createDecipheriv, createHmac, randomBytes, scryptSync } from 'node:crypto';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
/** Base64 of at least a nonce and a tag. */
const LOOKS_SEALED = /^[A-Za-z0-9+/]{38,}={0,2}$/;

/** A sealed text is base64 of the nonce, the authentication tag and the ciphertext. */
export class SecretKey {
  /** Names the key without giving it away. */
  readonly id: string;
  readonly #bytes: Buffer;

  constructor(text: string) {
    this.#bytes = scryptSync(text, 'heddle', 32);
    this.id = createHmac('sha256', this.#bytes).update('id').digest('hex').slice(0, 12);
  }

  seal(text: string): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#bytes, nonce);
    const body = Buffer.concat([cipher.update(text, 'utf8'), cipher.final()]);
    return Buffer.concat([nonce, cipher.getAuthTag(), body]).toString('base64');
  }

  /** Undefined for any text that this key did not seal, or that was altered. */
  open(sealed: string): string | undefined {
    if (!LOOKS_SEALED.test(sealed)) return undefined;
    const bytes = Buffer.from(sealed, 'base64');
    const decipher = createDecipheriv(CIPHER, this.#bytes, bytes.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
    const text = decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES));
    try {
      return Buffer.concat([text, decipher.final()]).toString();
    } catch {
      return undefined;
    }
  }
}

/**
 * Encrypts text at rest. It opens with any of its keys, and seals with the one that the database is on.
 * Store a sealed text as a string field of its own, under a name without dots: a change of key then finds it.
 */
export class SecretBox {
  /** That of HEDDLE_SECRET_KEY first. */
  readonly keys: readonly [SecretKey, ...SecretKey[]];
  #sealing: SecretKey;
  #used = false;

  constructor(secretKey: string, oldKeys: string[] = []) {
    const others = oldKeys.filter((key) => key !== secretKey);
    this.keys = [new SecretKey(secretKey), ...others.map((key) => new SecretKey(key))];
    this.#sealing = this.keys[0];
  }

  get sealing(): SecretKey {
    return this.#sealing;
  }

  /** Seals with `key` from now on. Gives the key that it has sealed with since the last call, if it has. */
  sealWith(key: SecretKey): SecretKey | undefined {
    const used = this.#used ? this.#sealing : undefined;
    this.#sealing = key;
    this.#used = false;
    return used;
  }

  seal(text: string): string {
    this.#used = true;
    return this.#sealing.seal(text);
  }

  /** Throws if the text was sealed with another key, or altered. */
  open(sealed: string): string {
    for (const key of this.keys) {
      const text = key.open(sealed);
      if (text !== undefined) return text;
    }
    throw new Error('None of the secret keys opens a sealed value.');
  }

  keyOf(sealed: string): SecretKey | undefined {
    return this.keys.find((key) => key.open(sealed) !== undefined);
  }
}
