import { existsSync } from 'node:fs'
import { isObject, type Json } from '../../../model/json.ts'
import { mentions, unusable } from '../config/config-file.ts'
import {
  fieldsAt,
  type JsonObject,
  misshapen,
  oneLine,
  type SettingsPath,
  type SettingsText,
  valueAt,
  withFields,
  withoutEmpty,
} from '../config/settings.ts'
import type { Host, HostFiles } from '../hosts.ts'

export const SERVER = 'asknown'

const OWN_FIELDS = ['type', 'command', 'args', 'env_vars']

/** What an entry tells its host to start. */
export interface Launch {
  words: string[]
  env: Record<string, string>
  cwd?: string
  envFile?: string
  /** Variables that the host is asked to pass on from its own environment. */
  passed: string[]
  isDisabled: boolean
}

export function serversFile({ servers }: HostFiles): string {
  return (
    servers.find((path) => mentions(path, `"${SERVER}"`)) ??
    servers.find((path) => existsSync(path)) ??
    servers.at(-1) ??
    servers[0]
  )
}

export function launchIn(settings: SettingsText, host: Host): Launch | undefined {
  const path = entryPath(settings, host)
  const entry = fieldsAt(settings, path)
  if (!entry) return undefined
  if (['url', 'serverUrl', 'httpUrl'].some((field) => field in entry)) {
    throw unusable(`Its "${SERVER}" is a remote server. Rename that, or disconnect it first.`)
  }
  const { command = [], args = [], cwd, envFile, env_vars: passed = [] } = entry
  const words = [command, args].flat()
  if (!words.every(isText)) throw misshapen(path, 'a command and arguments that are strings')
  const env = fieldsAt(settings, [...path, host.type === 'local' ? 'environment' : 'env']) ?? {}
  return {
    words,
    env: Object.fromEntries(
      Object.entries(env).map(([name, value]) => [name, asText(value ?? '')]),
    ),
    cwd: isText(cwd) ? cwd : undefined,
    envFile: isText(envFile) ? envFile : undefined,
    passed: [passed].flat().filter(isText),
    isDisabled: entry.enabled === false || entry.disabled === true,
  }
}

/** Keeps the user's other fields in the entry. `defaults` fills in only missing fields. */
export function withServer(
  settings: SettingsText,
  host: Host,
  words: string[],
  defaults: JsonObject = {},
): SettingsText {
  const path = entryPath(settings, host)
  const [command = '', ...args] = words
  const present = fieldsAt(settings, path) ?? {}
  const fields: JsonObject = {
    ...(host.type && { type: host.type }),
    ...(host.type === 'local' ? { command: words } : { command, args }),
    ...Object.fromEntries(Object.entries(defaults).filter(([name]) => !(name in present))),
  }
  return fieldsAt(settings, path) ? withFields(settings, path, fields) : settings.set(path, fields)
}

/** Makes the host forward a variable to the server, unless the entry's `env` or `envFile` may already set it. */
export function withVariable(settings: SettingsText, host: Host, variable: string): SettingsText {
  const { forwards } = host
  const { env = {}, passed = [], envFile } = launchIn(settings, host) ?? {}
  if (!forwards || envFile || variable in env || passed.includes(variable)) return settings
  const path = entryPath(settings, host)
  if (forwards !== 'env_vars') return settings.set([...path, 'env', variable], forwards(variable))
  const listed = [valueAt(settings.value, [...path, forwards]) ?? []].flat()
  return listed.every(isText) ? settings.set([...path, forwards], [...listed, variable]) : settings
}

export function withoutServer(settings: SettingsText, host: Host): SettingsText {
  const path = entryPath(settings, host)
  if (fieldsAt(settings, path.slice(0, -1))?.[SERVER] === undefined) return settings
  return withoutEmpty(withoutServer(settings.remove(path), host), host.key)
}

/** Our entry alone. The values of fields that the user added are hidden, since they may be secrets. */
export function serverExcerpt(settings: SettingsText, host: Host): string {
  const path = entryPath(settings, host)
  const entry = valueAt(settings.value, path)
  if (entry === undefined) return ''
  const fields = Object.entries(isObject(entry) ? entry : {}).map(([name, value]) => [
    name,
    isOwn(name, value, host) ? value : '…',
  ])
  return settings.excerpt(path, Object.fromEntries(fields))
}

function isOwn(name: string, value: Json, { forwards, entry, ownEntry }: Host): boolean {
  if (name === 'env' && typeof forwards === 'function' && isObject(value))
    return Object.entries(value).every(([variable, given]) => given === forwards(variable))
  if (name in { ...entry, ...ownEntry }) return true
  return OWN_FIELDS.includes(name) && [value].flat().every(isText)
}

/** Every release of OpenCode reads the outer key, so the inner one is used only if it is there. */
function entryPath({ value }: SettingsText, { key, innerKey }: Host): SettingsPath {
  const outer = [key, SERVER]
  const inner = innerKey && valueAt(value, [key, innerKey])
  if (!innerKey || !isObject(inner) || isText(inner.type)) return outer
  return SERVER in inner || valueAt(value, outer) === undefined ? [key, innerKey, SERVER] : outer
}

function asText(value: Json): string {
  return isText(value) ? value : oneLine(value)
}

function isText(value: Json | undefined): value is string {
  return typeof value === 'string'
}
