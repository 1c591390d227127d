import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import type { Address } from 'asknown'

const BIN = fileURLToPath(new URL('../dist/cli/main.cjs', import.meta.url))

export interface Server {
  url: string
  child: ChildProcess
}

export async function startServer(
  { location, schema, secret }: Address & { location: string },
  nodeFlags: readonly string[] = [],
): Promise<Server> {
  const args = [...nodeFlags, BIN, 'serve', '--port', '0', '--no-upkeep', '--rate', '100000']
  const env = { ASKNOWN_STORE: location, ASKNOWN_SCHEMA: schema, ASKNOWN_SECRET: secret }
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'inherit'] })
  const [line] = await once(createInterface({ input: child.stdout }), 'line')
  return { url: JSON.parse(line).url, child }
}

export async function stopServer({ child }: Server): Promise<void> {
  if (child.kill('SIGTERM')) await once(child, 'exit')
}
