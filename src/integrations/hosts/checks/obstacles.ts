import { hash } from 'node:crypto'
import { join } from 'node:path'
import { stringify } from 'safe-stable-stringify'
import { AsknownError, orRefusal } from '../../../model/errors.ts'
import { isObject, type Json } from '../../../model/json.ts'
import { ConfigFile } from '../config/config-file.ts'
import { parseSettings } from '../config/parse-settings.ts'
import { type SettingsPath, type SettingsText, valueAt } from '../config/settings.ts'
import type { Hook } from '../connection/hook-entries.ts'
import { claudeFolder, codexFolder, geminiFolder } from '../folders.ts'
import type { HostName } from '../hosts.ts'

/** Our hooks in one file. */
export interface Installed {
  root: string
  file: string
  settings: SettingsText
  hooks: readonly Hook[]
}

const MANAGED_CLAUDE = [
  '/etc/claude-code',
  '/Library/Application Support/ClaudeCode',
  'C:\\Program Files\\ClaudeCode',
]

const OBSTACLES: Partial<Record<HostName, (installed: Installed) => string | undefined>> = {
  'claude-code'({ root }) {
    const managed = MANAGED_CLAUDE.map((folder) => join(folder, 'managed-settings.json'))
    const own = ['settings.local.json', 'settings.json'].map((name) => join(root, '.claude', name))
    return (
      turnedOff(
        [...managed, ...own, join(claudeFolder(), 'settings.json')],
        ['disableAllHooks'],
        true,
      ) ?? turnedOff(managed, ['allowManagedHooksOnly'], true)
    )
  },
  codex(installed) {
    const config = join(codexFolder(), 'config.toml')
    const configs = [join(installed.root, '.codex', 'config.toml'), config]
    const isTrusted = (hook: Hook): boolean => isTrustedByCodex(hook, installed, config)
    const untrusted = installed.hooks.filter((hook) => !isTrusted(hook)).map(({ event }) => event)
    return (
      turnedOff(configs, ['features', 'hooks'], false) ??
      (untrusted.length > 0
        ? `it has not been told to trust ${untrusted.join(', ')}. Type /hooks in Codex`
        : undefined)
    )
  },
  'gemini-cli'({ root, hooks }) {
    const files = [join(root, '.gemini'), geminiFolder()].map((folder) =>
      join(folder, 'settings.json'),
    )
    const disabled = files.find((file) =>
      [settingIn(file, ['hooksConfig', 'disabled'])]
        .flat()
        .some((one) => hooks.some(({ command }) => command === one)),
    )
    return (
      turnedOff(files, ['hooksConfig', 'enabled'], false) ??
      (disabled && `${disabled} lists them in hooksConfig.disabled. Change that`) ??
      turnedOff([join(geminiFolder(), 'trustedFolders.json')], [root], 'DO_NOT_TRUST')
    )
  },
  vscode: ({ root }) =>
    turnedOff([join(root, '.vscode', 'settings.json')], ['chat.useHooks'], false),
}

/** Why a host will not run its installed hooks, and the remedy. Undefined if nothing prevents them. */
export function obstacleTo(host: HostName, installed: Installed): string | undefined {
  return OBSTACLES[host]?.(installed)
}

/** The first of the files that has the setting decides. */
function turnedOff(files: readonly string[], path: SettingsPath, off: Json): string | undefined {
  const file = files.find((one) => settingIn(one, path) !== undefined)
  return file && settingIn(file, path) === off
    ? `${file} sets ${path.join('.')} to ${off}. Change that`
    : undefined
}

function settingIn(file: string, path: SettingsPath): Json | undefined {
  const settings = orRefusal(() => parseSettings(file, new ConfigFile(file).text))
  return settings instanceof AsknownError ? undefined : valueAt(settings.value, path)
}

/** Codex records trust as a hash of the hook with its defaults filled in, keyed by the hook's file and position. */
function isTrustedByCodex(
  { event, path, group }: Hook,
  { file, settings }: Installed,
  config: string,
): boolean {
  const name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase()
  const state = settingIn(config, [
    'hooks',
    'state',
    [file, name, group.at(-1), path.at(-1)].join(':'),
  ])
  const handler = valueAt(settings.value, path)
  if (!isObject(state) || state.enabled === false || !isObject(handler)) return false
  const { commandWindows, command, timeout = 600, ...rest } = handler
  const identity = {
    event_name: name,
    matcher: valueAt(settings.value, [...group, 'matcher']),
    hooks: [
      {
        async: false,
        ...rest,
        command: (process.platform === 'win32' && commandWindows) || command,
        timeout,
      },
    ],
  }
  return state.trusted_hash === `sha256:${hash('sha256', stringify(identity))}`
}
