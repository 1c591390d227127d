import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import manifest from '../../../../package.json' with { type: 'json' }
import { messageOf } from '../../../model/errors.ts'
import { redactText } from '../../../model/secrets/redaction.ts'

/** For each request. A host gives up on a server after 10 to 60 seconds. */
const TIMEOUT_SECONDS = 20

const KEPT_CHARACTERS = 16_000
const SHOWN_CHARACTERS = 400

export interface ServerProcess {
  command: string
  args: string[]
  /** Added to the few variables that every MCP client passes on, such as HOME and PATH. */
  env: Record<string, string>
  cwd: string
}

/** Starts a server, asks for its tools, and ends it. */
export async function handshake(
  server: ServerProcess,
): Promise<{ tools: string[] } | { cause: string }> {
  const client = new Client({ name: 'asknown-doctor', version: manifest.version })
  const transport = new StdioClientTransport({ ...server, stderr: 'pipe' })
  let complaints = ''
  transport.stderr?.on('data', (chunk) => {
    if (complaints.length < KEPT_CHARACTERS) complaints += chunk
  })
  const timeout = TIMEOUT_SECONDS * 1000
  try {
    await client.connect(transport, { timeout })
    const { tools } = await client.listTools(undefined, { timeout })
    return { tools: tools.map(({ name }) => name) }
  } catch (error) {
    const cause = [messageOf(error), gistOf(complaints)].filter(Boolean).join(': ')
    return { cause: redactText(cause, []).slice(0, SHOWN_CHARACTERS) }
  } finally {
    await transport.close()
  }
}

/** Picks the error line out of Node's output, which also has a source location and a stack trace. */
function gistOf(output: string): string | undefined {
  const lines = output.split('\n').filter((line) => line.trim())
  return lines.find((line) => /^(?:\w*error\b|[A-Z_]+: )/i.test(line)) ?? lines.at(-1)
}
