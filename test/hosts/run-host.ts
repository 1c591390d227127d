// The program inside the network namespace. It reads a conversation from standard input, runs the
// model server and the host, and prints what happened as JSON.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { DRIVERS } from './drivers/drivers.ts'
import { startModelServer } from './model-server.ts'

/** A conversation takes seconds. This only ends one that hangs. */
const HUNG_AFTER_MS = 120_000

const conversation = await json(process.stdin)
const { name, home, repo, prompt, env } = conversation
const driver = DRIVERS.find((candidate) => candidate.name === name)
const model = await startModelServer(driver, conversation)

// The hosts leave temporary files behind, which should go when the scratch home does.
const TMPDIR = join(home, '.tmp')
mkdirSync(TMPDIR, { recursive: true })

const [program, ...args] = driver.command(conversation)
const host = spawn(program, args, {
  cwd: repo,
  env: { PATH: process.env.PATH, HOME: home, TMPDIR, ...driver.env, ...env },
  detached: true,
})
host.stdin.end(driver.readsPromptFromInput ? prompt : undefined)
let output = ''
for (const stream of [host.stdout, host.stderr]) {
  stream.setEncoding('utf8').on('data', (chunk) => {
    output += chunk
  })
}
const watchdog = setTimeout(() => process.kill(-host.pid, 'SIGKILL'), HUNG_AFTER_MS)
const [exitCode, signal] = await once(host, 'close')
clearTimeout(watchdog)
model.close()

const { requests, sideRequests } = model
process.stdout.write(JSON.stringify({ status: exitCode ?? signal, requests, sideRequests, output }))
