import { join } from 'node:path'
import { AsknownError, orRefusal } from '../../../model/errors.ts'
import { isServer } from '../../../model/location.ts'
import { ConfigFile, unusable } from '../config/config-file.ts'
import { parseSettings } from '../config/parse-settings.ts'
import type { Settings } from '../config/settings.ts'
import type { Host, HostFiles } from '../hosts.ts'
import { guidanceIn } from './agents-md.ts'
import type { Edit } from './change.ts'
import { hooksExcerpt, withHooks, withoutHooks } from './hook-entries.ts'
import type { Installation } from './installation.ts'
import {
  type Flag,
  flagsIn,
  flagsOf,
  invocationOf,
  merged,
  SHARED_FLAGS,
  wordsOf,
} from './invocation.ts'
import { withoutPassword } from './passwords.ts'
import {
  type Launch,
  launchIn,
  serverExcerpt,
  serversFile,
  withoutServer,
  withServer,
  withToken,
} from './server-entry.ts'
import { expanded } from './variables.ts'

export interface Wiring {
  root: string
  installation: Installation
  /** They replace those of an entry that is there already. */
  flags: Flag[]
  /** They apply only where an entry does not say. */
  defaults: Flag[]
}

export function connecting(host: Host, files: HostFiles, wiring: Wiring): Edit[] {
  const file = serversFile(files)
  const server = serverEdit(host, file, (settings) => {
    const flags = serverFlags(launchIn(settings, host), host, wiring)
    const edited = withServer(settings, host, [...wiring.installation, 'mcp', ...wordsOf(flags)])
    const isRemote = flags.some(({ name, value = '' }) => name === '--store' && isServer(value))
    return isRemote ? withToken(edited, host) : edited
  })
  if (!files.hooks) return [server]
  const hooks = hooksEdit(host, files.hooks, (settings) => {
    const launch = orRefusal(() => launchAt(file, host))
    if (launch instanceof AsknownError) throw unusable('Its hooks follow the server, which failed.')
    return withHooks(settings, host, wiring.installation, hookFlags(launch, host, wiring))
  })
  return [server, hooks]
}

export function disconnecting(host: Host, files: HostFiles): Edit[] {
  return [
    serverEdit(host, serversFile(files), (settings) => withoutServer(settings, host)),
    ...(files.hooks ? [hooksEdit(host, files.hooks, withoutHooks)] : []),
  ]
}

export function guidanceEdit(root: string, rewrite: Edit['rewrite']): Edit {
  return { file: join(root, 'AGENTS.md'), rewrite, excerpt: guidanceIn }
}

export function launchAt(file: string, host: Host): Launch | undefined {
  return launchIn(parseSettings(file, new ConfigFile(file).text), host)
}

function serverFlags(launch: Launch | undefined, host: Host, wiring: Wiring): Flag[] {
  const { words = [], env = {} } = launch ?? {}
  const earlier =
    invocationOf(words, 'mcp')?.flags ??
    (words.includes('mcp') ? flagsOf(words.slice(words.indexOf('mcp') + 1)) : [])
  const said = [...earlier, ...flagsIn(env)].map(({ name }) => name)
  const defaults = wiring.defaults.filter(({ name }) => !said.includes(name))
  return merged(earlier, [{ name: '--actor', value: host.name }, ...defaults, ...wiring.flags])
}

/** Hooks must reach the server's memories, also where the user's own additions choose those. */
function hookFlags(launch: Launch | undefined, host: Host, wiring: Wiring): Flag[] {
  return [...serverFlags(launch, host, wiring), ...flagsIn(launch?.env ?? {})]
    .filter(({ name }) => name === '--actor' || SHARED_FLAGS.includes(name))
    .filter((flag, at, all) => all.findIndex(({ name }) => name === flag.name) === at)
    .map(({ name, value }) => ({
      name,
      value: value && withoutPassword(expanded(value, wiring.root)),
    }))
}

type Rewrite = (settings: Settings) => Settings

function serverEdit(host: Host, file: string, rewrite: Rewrite): Edit {
  return settingsEdit(host, file, rewrite, (settings) => serverExcerpt(settings, host))
}

function hooksEdit(host: Host, file: string, rewrite: Rewrite): Edit {
  return settingsEdit(host, file, rewrite, hooksExcerpt)
}

function settingsEdit(
  host: Host,
  file: string,
  rewrite: Rewrite,
  excerpt: (settings: Settings) => string,
): Edit {
  // Claude Code's file can run to many megabytes, so no text is parsed twice.
  const known = new Map<string, Settings>()
  const kept = (settings: Settings): Settings => {
    known.set(settings.text, settings)
    return settings
  }
  const parsed = (text: string): Settings => known.get(text) ?? kept(parseSettings(file, text))
  return {
    host: host.name,
    file,
    rewrite: (text) => kept(rewrite(parsed(text))).text,
    excerpt: (text) => excerpt(parsed(text)),
  }
}
