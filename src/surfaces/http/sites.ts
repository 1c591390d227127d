import { isIP } from 'node:net'
import type { MiddlewareHandler } from 'hono'
import { cors } from 'hono/cors'
import { AsknownError } from '../../model/errors.ts'
import type { ServerSettings } from './options.ts'

/**
 * Blocks requests from other sites' pages. To stop DNS rebinding, only known host names are served. IP
 * addresses, which health probes use, cannot be rebound and are allowed.
 */
export function checkSite({ url, allowHosts, allowOrigins }: ServerSettings): MiddlewareHandler {
  const names = ['localhost', url?.hostname, ...allowHosts]
  const share = cors({
    origin: allowOrigins,
    allowMethods: ['GET', 'POST'],
    exposeHeaders: ['Retry-After', 'WWW-Authenticate'],
    maxAge: 600,
  })
  return (context, next) => {
    const host = context.req.header('Host') ?? new URL(context.req.url).host
    const name = host.toLowerCase().replace(/:\d+$/, '')
    if (!names.includes(name) && !isIP(name.replace(/^\[(.*)\]$/, '$1'))) {
      const remedy = 'Give the server its public address with --url, or the name with --allow-host.'
      throw new AsknownError('FORBIDDEN', `Host: this server does not go by that name. ${remedy}`)
    }
    const origin = context.req.header('Origin')
    const own = [undefined, url?.origin, `http://${host}`, `https://${host}`]
    if (own.includes(origin)) return next()
    if (allowOrigins.includes(origin ?? '')) return share(context, next)
    const remedy = 'Let it in with --allow-origin.'
    throw new AsknownError('FORBIDDEN', `Origin: that site may not call this server. ${remedy}`)
  }
}
