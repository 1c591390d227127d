import type { Dispatcher } from 'undici'

const PROXIES = ['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy']
const LOOPBACK = /^(?:localhost|127\.[\d.]+|\[::1\])$/

let dispatcher: Dispatcher | undefined

/** `fetch` through the proxy in the environment, which Node's own `fetch` ignores. Loopback addresses bypass the proxy. */
export async function proxiedFetch(
  url: URL,
  init: Pick<RequestInit, 'method' | 'redirect' | 'signal'> & {
    headers: Record<string, string>
    body?: string
  },
): Promise<Response> {
  if (LOOPBACK.test(url.hostname) || !PROXIES.some((name) => process.env[name]))
    return fetch(url, init)
  const undici = await import('undici')
  // Many proxies open a tunnel only for HTTPS.
  dispatcher ??= new undici.EnvHttpProxyAgent({ proxyTunnel: false })
  const response: unknown = await undici.fetch(url, { ...init, dispatcher })
  return response as Response
}
