import { once } from 'node:events'
import { createServer, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { getRequestListener } from '@hono/node-server'
import { AsknownError, codeOf } from '../../model/errors.ts'
import type { Handler } from './handler.ts'

/** In milliseconds. Orchestrators commonly kill after 30 s, and proxies reuse a connection for 60. */
const LONGEST_DRAIN = 25_000
const KEEP_ALIVE = 65_000

/** How often a draining server closes idle connections, in milliseconds. */
const SWEEP = 50

export interface Listener {
  url: string
  /** Stops accepting connections, and waits for the requests in flight. */
  drain(): Promise<void>
}

export async function listen(handler: Handler, host: string, port: number): Promise<Listener> {
  // By default the adapter replaces the global `Request` and `Response`, which other code in the process uses too.
  const listener = getRequestListener(handler, { overrideGlobalObjects: false })
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE }, (request, response) => {
    if (!server.listening) response.setHeader('Connection', 'close')
    return listener(request, response)
  })
  await once(server.listen(port, host), 'listening').catch((cause: unknown) => {
    const why = codeOf(cause) === 'EADDRINUSE' ? 'it is in use' : codeOf(cause)
    const message = `Cannot listen on port ${port} of ${host} (${why}). Give another --port or --host.`
    throw new AsknownError('UNAVAILABLE', message, { cause })
  })
  const { address, family, port: bound } = server.address() as AddressInfo
  return {
    url: `http://${family === 'IPv6' ? `[${address}]` : address}:${bound}`,
    drain: () => drain(server),
  }
}

async function drain(server: Server): Promise<void> {
  const sweeping = setInterval(() => server.closeIdleConnections(), SWEEP)
  const deadline = setTimeout(() => server.closeAllConnections(), LONGEST_DRAIN)
  await once(server.close(), 'close')
  clearInterval(sweeping)
  clearTimeout(deadline)
}
