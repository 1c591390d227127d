import { generateKeyPairSync } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import Provider from 'oidc-provider'
import { onTestFinished } from 'vitest'

const REDIRECT = 'http://127.0.0.1/signed-in'
const CLIENT = {
  redirect_uris: [REDIRECT],
  token_endpoint_auth_method: 'none',
  grant_types: ['authorization_code'],
}

/** An OAuth server on loopback, at which Alice agrees to whatever she is asked. */
export async function authorizationServer(scopes) {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const issuer = `http://127.0.0.1:${server.address().port}`
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 })
  const resource = { scope: scopes.join(' '), audience: 'asknown', accessTokenFormat: 'jwt' }

  const provider = new Provider(issuer, {
    jwks: { keys: [privateKey.export({ format: 'jwk' })] },
    clients: [{ client_id: 'known', ...CLIENT }],
    cookies: { keys: ['for tests'] },
    scopes,
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    ttl: { AccessToken: 600, Grant: 600, Interaction: 600, Session: 600 },
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: true },
      resourceIndicators: { enabled: true, getResourceServerInfo: () => resource },
    },
  })
  const agree = async (request, response) => {
    const { params } = await provider.interactionDetails(request, response)
    const grant = new provider.Grant({ accountId: 'alice', clientId: params.client_id })
    grant.addOIDCScope(params.scope)
    grant.addResourceScope(params.resource, params.scope)
    const result = { login: { accountId: 'alice' }, consent: { grantId: await grant.save() } }
    await provider.interactionFinished(request, response, result)
  }
  const answer = provider.callback()
  server.on('request', (request, response) =>
    (request.url.startsWith('/interaction') ? agree : answer)(request, response),
  )
  return { issuer, audience: 'asknown', keys: `${issuer}/jwks` }
}

/** What an MCP client keeps of its sign-in. `signIn` plays the browser, and gives the query that it came back with. */
export function clientSession(client) {
  const kept = { client }
  return {
    redirectUrl: REDIRECT,
    clientMetadata: CLIENT,
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void Object.assign(kept, { client }),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void Object.assign(kept, { tokens }),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void Object.assign(kept, { verifier }),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (discovery) => void Object.assign(kept, { discovery }),
    redirectToAuthorization: (url) => void Object.assign(kept, { url }),
    askedScope: () => kept.url.searchParams.get('scope'),

    async signIn(scope) {
      let url = new URL(kept.url)
      if (scope) url.searchParams.set('scope', scope)
      const cookies = []
      while (!url.href.startsWith(REDIRECT)) {
        const response = await fetch(url, {
          redirect: 'manual',
          headers: { cookie: cookies.join('; ') },
        })
        if (!response.headers.has('location')) throw new Error(await response.text())
        cookies.unshift(...response.headers.getSetCookie().map((cookie) => cookie.split(';')[0]))
        url = new URL(response.headers.get('location'), url)
      }
      return url.searchParams
    },
  }
}
