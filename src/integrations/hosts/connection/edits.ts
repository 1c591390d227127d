import { join } from 'node:path'
import { groupBy } from '../../../model/collections.ts'
import { AsknownError, orRefusal } from '../../../model/errors.ts'
import { isPostgres, isServer } from '../../../model/location.ts'
import { ConfigFile, unusable } from '../config/config-file.ts'
import { parseSettings } from '../config/parse-settings.ts'
import type { SettingsText } from '../config/settings.ts'
import type { HookDialect } from '../hook-dialects.ts'
import type { Host, HostFiles } from '../hosts.ts'
import { guidanceIn } from './agents-md.ts'
import { allowRuleExcerpt, withAllowRule, withoutAllowRule } from './allow-rule.ts'
import type { Edit } from './change.ts'
import { hooksExcerpt, hooksFile, withHooks, withoutHooks } from './hook-entries.ts'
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
import { pluginExcerpt, withoutPlugin, withPlugin } from './opencode-plugin.ts'
import { withoutPassword } from './passwords.ts'
import {
  type Launch,
  launchIn,
  SERVER,
  serverExcerpt,
  serversFile,
  withoutServer,
  withServer,
  withVariable,
} from './server-entry.ts'
import { expanded } from './variables.ts'

export interface Wiring {
  root: string
  installation: Installation
  /** The files will be committed, so they must contain no paths of this machine. */
  isShared: boolean
  /** The names of the variables that contain the models' API keys. */
  variables: string[]
  /** These override the flags of an existing entry. */
  flags: Flag[]
  /** These apply only if an existing entry does not set them. */
  defaults: Flag[]
}

export function connecting(host: Host, files: HostFiles, wiring: Wiring): Edit[] {
  const file = serversFile(files)
  const program = wiring.isShared ? [SERVER] : wiring.installation
  const server = serverEdit(host, file, (settings) => {
    const flags = serverFlags(launchIn(settings, host), host, wiring)
    const defaults = { ...host.entry, ...(!wiring.isShared && host.ownEntry) }
    const edited = withServer(settings, host, [...program, 'mcp', ...wordsOf(flags)], defaults)
    return variablesFor(flags, wiring).reduce(
      (more, name) => withVariable(more, host, name),
      edited,
    )
  })
  const flags = (): Flag[] => {
    const launch = orRefusal(() => launchAt(file, host))
    if (launch instanceof AsknownError)
      throw unusable(
        "The hooks take their flags from the MCP server's entry, which cannot be read.",
      )
    return hookFlags(launch, host, wiring)
  }
  return byFile([
    server,
    ...hooksEdits(host, files, (settings, dialect) => {
      const edited = withHooks(settings, dialect, program, flags())
      return host.allowRule ? withAllowRule(edited, host.allowRule) : edited
    }),
    ...pluginEdits(host, files, (text) =>
      withPlugin(text, [...program, 'hook', ...wordsOf(flags())]),
    ),
  ])
}

/** The reverse order of `connecting`, so that a file with both the server and the hooks is restored exactly. */
export function disconnecting(host: Host, files: HostFiles): Edit[] {
  return byFile([
    ...pluginEdits(host, files, withoutPlugin),
    ...hooksEdits(host, files, (settings, dialect) =>
      withoutHooks(host.allowRule ? withoutAllowRule(settings, host.allowRule) : settings, dialect),
    ),
    serverEdit(host, serversFile(files), (settings) => withoutServer(settings, host)),
  ])
}

/** Merges the edits into one for each file. */
function byFile(edits: readonly Edit[]): Edit[] {
  return [...groupBy(edits, ({ file }) => file).values()].map((own) => ({
    ...own[0],
    rewrite: (text) => own.reduce((edited, { rewrite }) => rewrite(edited), text),
    excerpt: (text) =>
      own
        .map(({ excerpt }) => excerpt(text))
        .filter(Boolean)
        .join('\n'),
  }))
}

/** The variables that the host must forward. Most hosts pass on few, and Gemini CLI none whose name suggests a secret. */
function variablesFor(flags: readonly Flag[], { variables }: Wiring): string[] {
  const stores = flags.flatMap(({ name, value = '' }) =>
    name === '--store' || name === '--audit' ? value : [],
  )
  return [
    ...(stores.some(isServer) ? ['ASKNOWN_TOKEN'] : []),
    ...(stores.some(isPostgres) ? ['ASKNOWN_SECRET', 'PGPASSWORD'] : []),
    ...variables,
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

/** Hooks must use the same store and scope as the MCP server, including any that the user added to its entry. */
function hookFlags(launch: Launch | undefined, host: Host, wiring: Wiring): Flag[] {
  return [...serverFlags(launch, host, wiring), ...flagsIn(launch?.env ?? {})]
    .filter(({ name }) => name === '--actor' || SHARED_FLAGS.includes(name))
    .filter((flag, at, all) => all.findIndex(({ name }) => name === flag.name) === at)
    .map(({ name, value }) => ({
      name,
      value: value && withoutPassword(expanded(value, wiring.root)),
    }))
}

type Rewrite = (settings: SettingsText) => SettingsText

function serverEdit(host: Host, file: string, rewrite: Rewrite): Edit {
  return settingsEdit(host, file, rewrite, (settings) => serverExcerpt(settings, host))
}

function hooksEdits(
  host: Host,
  files: HostFiles,
  rewrite: (settings: SettingsText, dialect: HookDialect) => SettingsText,
): Edit[] {
  const { hooks: dialect, allowRule } = host
  const file = hooksFile(files)
  if (!file || !dialect) return []
  const excerpt = (settings: SettingsText): string =>
    [hooksExcerpt(settings), allowRule && allowRuleExcerpt(settings, allowRule)]
      .filter(Boolean)
      .join('\n')
  return [settingsEdit(host, file, (settings) => rewrite(settings, dialect), excerpt)]
}

function pluginEdits({ name }: Host, { plugin }: HostFiles, rewrite: Edit['rewrite']): Edit[] {
  return plugin ? [{ host: name, file: plugin, rewrite, excerpt: pluginExcerpt }] : []
}

function settingsEdit(
  host: Host,
  file: string,
  rewrite: Rewrite,
  excerpt: (settings: SettingsText) => string,
): Edit {
  // Claude Code's file can run to many megabytes, so no text is parsed twice.
  const known = new Map<string, SettingsText>()
  const kept = (settings: SettingsText): SettingsText => {
    known.set(settings.text, settings)
    return settings
  }
  const parsed = (text: string): SettingsText => known.get(text) ?? kept(parseSettings(file, text))
  return {
    host: host.name,
    file,
    rewrite: (text) => kept(rewrite(parsed(text))).text,
    excerpt: (text) => excerpt(parsed(text)),
  }
}
