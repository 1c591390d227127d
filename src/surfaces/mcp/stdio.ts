import { PassThrough } from 'node:stream'
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio'
import { createMcpServer, type PartiesFor } from './server.ts'

/** How long requests may still take once the client has closed its end, in milliseconds. */
const GRACE = 3000

/** Serves MCP on this process's standard streams, until the client leaves or a signal comes. */
export async function serveOverStdio(partiesFor: PartiesFor): Promise<void> {
  // The transport drops requests in flight as soon as its input ends, so the end is not forwarded.
  const input = process.stdin.pipe(new PassThrough(), { end: false })
  const server = serveStdio(() => createMcpServer(partiesFor), {
    transport: new StdioServerTransport(input),
    onerror: (error) => console.error(`asknown mcp: a message was not handled (${error.name}).`),
  })
  await new Promise((stop) => {
    process.once('beforeExit', stop).once('SIGINT', stop).once('SIGTERM', stop)
    process.stdin.once('end', () => setTimeout(stop, GRACE).unref())
  })
  await server.close()
  process.stdin.destroy()
}
