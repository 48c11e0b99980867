import * as openid from 'openid-client';
import type { OidcConfig } from '../../platform/config.ts';
import { HeddleError, messageOf } from '../../platform/errors.ts';
import { claimAt, type Claims } from './claims.ts';

const TIMEOUT_SECONDS = 10;

/** What ties the provider's answer to the browser that asked. */
export interface Challenge {
  state: string;
  nonce: string;
  verifier: string;
}

/** In the body where the provider takes that, since providers disagree on how a basic header is encoded. */
function clientAuthentication(secret: string | undefined): openid.ClientAuth {
  if (secret === undefined) return openid.None();
  return (server, ...request) => {
    const inBody = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    (inBody ? openid.ClientSecretPost : openid.ClientSecretBasic)(secret)(server, ...request);
  };
}

/** Says what went wrong without the provider's answer, which may hold tokens. */
function reasonOf(error: unknown): string {
  if (error instanceof openid.ResponseBodyError || error instanceof openid.AuthorizationResponseError)
    return error.error.slice(0, 100);
  return messageOf(error instanceof Error && error.cause instanceof Error ? error.cause : error);
}

/** An OpenID Connect provider. It is first asked when someone signs in, so Heddle starts while it is down. */
export class Provider {
  readonly #config: OidcConfig;
  readonly #callback: string;
  #discovered: Promise<openid.Configuration> | undefined;

  constructor(config: OidcConfig, callback: string) {
    this.#config = config;
    this.#callback = callback;
  }

  /** Where to send a browser, and what it must bring back. Throws `unavailable`. */
  async challenge(): Promise<{ url: string; challenge: Challenge }> {
    const [state, nonce, verifier] = [
      openid.randomState(),
      openid.randomNonce(),
      openid.randomPKCECodeVerifier(),
    ];
    const url = openid.buildAuthorizationUrl(await this.#discover(), {
      redirect_uri: this.#callback,
      scope: this.#config.scopes.join(' '),
      state,
      nonce,
      code_challenge: await openid.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
    });
    return { url: url.href, challenge: { state, nonce, verifier } };
  }

  /** Trades the code in the callback's query for the user's claims. Throws `unauthenticated`. */
  async redeem(
    query: URLSearchParams,
    { state, nonce, verifier }: Challenge,
  ): Promise<Claims & { sub: string }> {
    const server = await this.#discover();
    try {
      const tokens = await openid.authorizationCodeGrant(
        server,
        new URL(`${this.#callback}?${query.toString()}`),
        {
          expectedState: state,
          expectedNonce: nonce,
          pkceCodeVerifier: verifier,
        },
      );
      const claims = tokens.claims()!;
      const { nameClaim, groupsClaim } = this.#config;
      const complete = [nameClaim, groupsClaim].every((name) => claimAt(claims, name) !== undefined);
      if (complete || !server.serverMetadata().userinfo_endpoint) return claims;
      return { ...(await openid.fetchUserInfo(server, tokens.access_token, claims.sub)), ...claims };
    } catch (error) {
      throw new HeddleError(
        'unauthenticated',
        `The identity provider did not confirm the sign-in: ${reasonOf(error)}`,
      );
    }
  }

  #discover(): Promise<openid.Configuration> {
    const { issuer, clientId, clientSecret } = this.#config;
    // The settings allow plain HTTP only on loopback.
    const execute = issuer.protocol === 'http:' ? [openid.allowInsecureRequests] : [];
    this.#discovered ??= openid
      .discovery(issuer, clientId, undefined, clientAuthentication(clientSecret), {
        execute,
        timeout: TIMEOUT_SECONDS,
      })
      .catch((error: unknown) => {
        this.#discovered = undefined;
        throw new HeddleError('unavailable', `The identity provider cannot be used: ${reasonOf(error)}`);
      });
    return this.#discovered;
  }
}
