import { existsSync } from 'node:fs'
import { isAbsolute, resolve } from 'node:path'
import which from 'which'
import type { Check } from '../../../core/upkeep/doctor.ts'
import { unique } from '../../../model/collections.ts'
import { AsknownError } from '../../../model/errors.ts'
import { ConfigFile, mentions } from '../config/config-file.ts'
import { parseSettings } from '../config/parse-settings.ts'
import { launchAt } from '../connection/edits.ts'
import { hooksFile, hooksIn } from '../connection/hook-entries.ts'
import { pluginCommandIn } from '../connection/opencode-plugin.ts'
import { type Launch, SERVER, serversFile } from '../connection/server-entry.ts'
import { expanded, referenceIn } from '../connection/variables.ts'
import { type Host, knownHosts } from '../hosts.ts'
import { distrust, type Examiner } from './distrust.ts'
import { obstacleTo } from './obstacles.ts'

/** The PATH that a program started from the desktop can rely on. */
const BARE_PATH = '/usr/local/bin:/usr/bin:/bin'

interface Site {
  host: Host
  file: string
  isLocal: boolean
}

type HostResult = Omit<Check, 'name'>

/** A check for each file that has our server or our hooks. Servers are started one at a time. */
export async function checkHosts(examiner: Examiner): Promise<Check[]> {
  const checks: (Check | undefined)[] = []
  for (const host of knownHosts(examiner.root)) {
    // In the home folder, a project's file may be the user's.
    const isRepeat = host.project?.servers[0] === host.user?.servers[0]
    for (const files of isRepeat ? [host.user] : [host.user, host.project]) {
      if (!files) continue
      const site = { host, file: serversFile(files), isLocal: files !== host.user }
      checks.push(await check(host.name, site, () => examineServer(site, examiner)))
      const file = files.plugin ?? hooksFile(files)
      if (!file) continue
      const hooks = { ...site, file }
      const examine = files.plugin ? examinePlugin : examineHooks
      checks.push(await check(`${host.name} hooks`, hooks, async () => examine(hooks, examiner)))
    }
  }
  return checks.filter((found) => found !== undefined)
}

/** A broken file is reported only if it seems to contain our server or hooks. */
async function check(
  name: string,
  { file }: Site,
  examine: () => Promise<HostResult | undefined>,
): Promise<Check | undefined> {
  const finding = await examine().catch((error: unknown) => {
    if (!(error instanceof AsknownError)) throw error
    const isOurs = mentions(file, SERVER) || mentions(file, 'hook --actor')
    return isOurs ? { ok: false, detail: error.message } : undefined
  })
  return finding && { name, ok: finding.ok, detail: `${file}: ${finding.detail}` }
}

async function examineServer(site: Site, examiner: Examiner): Promise<HostResult | undefined> {
  const written = launchAt(site.file, site.host)
  if (!written) return undefined
  if (written.isDisabled) return { ok: true, detail: 'the server is disabled, and was not started' }
  const launch = filledIn(written, examiner.root)
  const [command = '', ...args] = launch.words
  const env = { ...inherited(site.host, launch), ...launch.env }
  const cwd = resolve(examiner.root, launch.cwd ?? '')
  if (!existsSync(cwd)) return { ok: false, detail: `its cwd, ${cwd}, is missing. Correct that.` }

  const executable = executableOf(command, cwd, env.PATH)
  const missing = executable ? missingScript(args) : command
  if (!executable || missing) return failure(site, `"${missing}" is not found`)
  const doubt = site.isLocal && distrust(launch, executable, examiner)
  if (doubt) return failure(site, `not started, since a project's file is not trusted and ${doubt}`)

  // With a wrong location or secret, the server would set up a store that the host cannot use.
  const unknown = referenceIn([...args, ...Object.values(launch.env)].join(' ')) ?? launch.envFile
  if (unknown) return { ok: true, detail: `not started, since only the host can read ${unknown}` }

  const { handshake } = await import('./handshake.ts')
  const answer = await handshake({ command: executable, args, env, cwd })
  if ('cause' in answer) return failure(site, `the server did not answer (${answer.cause})`)
  if (!answer.tools.includes('recall')) return failure(site, 'the server has no "recall" tool')
  return { ok: true, detail: `the server starts, with ${answer.tools.length} tools` }
}

/** Hooks are not run, since that would record an event that never happened. */
function examineHooks(site: Site, { root }: Examiner): HostResult | undefined {
  const { host, file } = site
  const settings = parseSettings(file, new ConfigFile(file).text)
  const hooks = hooksIn(settings)
  if (hooks.length === 0) return undefined
  const missing = hooks.map(({ program }) => missingIn(program)).find(Boolean)
  if (missing) return failure(site, `"${missing}" is not found`)
  const obstacle = obstacleTo(host.name, { root, file, settings, hooks })
  if (obstacle) return { ok: false, detail: `the host will not run them, since ${obstacle}.` }
  return { ok: true, detail: unique(hooks.map(({ event }) => event)).join(', ') }
}

function examinePlugin(site: Site): HostResult | undefined {
  const words = pluginCommandIn(new ConfigFile(site.file).text)
  if (words.length === 0) return undefined
  const missing = missingIn(words)
  if (missing) return failure(site, `"${missing}" is not found`)
  if (process.env.OPENCODE_PURE)
    return { ok: false, detail: 'the host will not run it, since OPENCODE_PURE is set.' }
  return { ok: true, detail: 'the plugin is there' }
}

function missingIn([command = '', ...args]: readonly string[]): string | undefined {
  return executableOf(command, process.cwd()) ? missingScript(args) : command
}

function failure({ host, isLocal }: Site, cause: string): HostResult {
  const flag = isLocal && host.user ? ' --local' : ''
  return {
    ok: false,
    detail: `${cause}. Correct that, or run: asknown connect ${host.name}${flag}`,
  }
}

function filledIn(launch: Launch, root: string): Launch {
  const fill = (text: string): string => expanded(text, root)
  const env = Object.entries(launch.env).map(([name, value]) => [name, fill(value)])
  const { words, cwd } = launch
  return { ...launch, words: words.map(fill), env: Object.fromEntries(env), cwd: cwd && fill(cwd) }
}

function inherited({ inherits }: Host, { passed }: Launch): Record<string, string> {
  if (inherits === 'nothing' && process.platform !== 'win32') return { PATH: BARE_PATH }
  const names = inherits === 'all' ? Object.keys(process.env) : passed
  return Object.fromEntries(
    names.flatMap((name) => (process.env[name] === undefined ? [] : [[name, process.env[name]]])),
  )
}

function executableOf(command: string, cwd: string, path?: string): string | undefined {
  const name = /[\\/]/.test(command) ? resolve(cwd, command) : command
  const found = name && which.sync(name, { path, nothrow: true })
  return found ? resolve(found) : undefined
}

function missingScript([script = '']: string[]): string | undefined {
  return isAbsolute(script) && !existsSync(script) ? script : undefined
}
