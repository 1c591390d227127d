import { once } from 'node:events'
import { createRequire } from 'node:module'
import { text } from 'node:stream/consumers'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { install } from './install.ts'
import { spawnOffline } from './namespace.ts'

const TSX = pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href
const RUN_HOST = fileURLToPath(new URL('./run-host.ts', import.meta.url))

/**
 * Runs one new headless conversation in `repo`. The model takes the `steps` in order, with the
 * host's own tools, and then says `answer`. A step is one of these, with paths counted from `repo`:
 *
 *     { read: path }
 *     { shell: command }
 *     { edit: path, from, to }
 *     { mcp: toolName, arguments }   a tool of the MCP server named asknown
 *     { tool: toolName, arguments }  any tool, by the name that this host gives it
 *
 * `env` adds variables to the host's empty environment, and `flags` adds to its command line.
 *
 * It returns `requests`, the bodies of the conversation's model requests, so `requests[n + 1]` is
 * the first with the result of `steps[n]`; `sideRequests`, such as a subagent's or one for a title;
 * and `output`, all that the host printed. It throws if the host fails or leaves steps untaken.
 */
export async function converse(driver, { steps = [], answer = 'Done.', flags = [], ...rest }) {
  const modules = await install(driver)
  const child = spawnOffline([process.execPath, '--import', TSX, RUN_HOST], {
    env: { PATH: process.env.PATH },
  })
  // If the namespace is refused nobody reads the input, and standard error says why.
  child.stdin.on('error', () => {})
  child.stdin.end(JSON.stringify({ name: driver.name, modules, steps, answer, flags, ...rest }))
  const [report, errors, [exitCode]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ])
  if (exitCode !== 0) throw new Error(`Could not start ${driver.name}:\n${errors}`)

  const { status, ...result } = JSON.parse(report)
  if (status === 0 && result.requests.length > steps.length) return result
  const progress = `${result.requests.length} of ${steps.length + 1} model requests`
  const message = `${driver.name} ended with ${status} after ${progress}:\n${result.output}`
  throw Object.defineProperty(new Error(message), 'result', { value: result })
}
