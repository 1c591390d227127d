import { join, split } from 'shlex'
import { groupBy } from '../../../model/collections.ts'
import type { Json } from '../../../model/json.ts'
import { isObject } from '../../../model/json.ts'
import { mentions } from '../config/config-file.ts'
import {
  fieldsAt,
  type JsonObject,
  misshapen,
  type SettingsPath,
  type SettingsText,
  valueAt,
  withFields,
  withoutEmpty,
} from '../config/settings.ts'
import type { HookDialect } from '../hook-dialects.ts'
import type { HostFiles } from '../hosts.ts'
import { type Flag, invocationOf, merged, wordsOf } from './invocation.ts'

const KEY = 'hooks'

const QUOTED = /\\.|'[^']*'|"(?:\\.|[^"$`\\])*"/g
const SHELL_SYNTAX = /[;&|<>()`$"'\n]|\\$|^\s*\w+=/

/** How PowerShell is told to run a quoted command. */
const CALL = /^& (?=')/

interface Handler {
  event: string
  /** The handler's path, and that of the object with its matcher: its group or, in a flat list, the handler itself. */
  path: SettingsPath
  group: SettingsPath
  command: string
}

/** One of our hooks, as a host's settings have it. */
export interface Hook extends Handler {
  program: string[]
  flags: Flag[]
}

/** The file that has our hooks, or else the last. */
export function hooksFile({ hooks }: HostFiles): string | undefined {
  return hooks?.find((path) => mentions(path, '--actor')) ?? hooks?.at(-1)
}

export function hooksIn(settings: SettingsText): Hook[] {
  return handlersIn(settings).flatMap((handler) => {
    const command = handler.command.replace(CALL, '')
    // A command with shell syntax is the user's own script, even if it calls our hook.
    if (SHELL_SYNTAX.test(command.replace(QUOTED, ''))) return []
    const invocation = invocationOf(split(command), 'hook')
    return invocation ? [{ ...handler, ...invocation }] : []
  })
}

/** An existing hook keeps its timeout, its other flags, and any matcher that the user has changed. */
export function withHooks(
  settings: SettingsText,
  dialect: HookDialect,
  program: readonly string[],
  flags: readonly Flag[],
): SettingsText {
  const commandWith = (earlier: readonly Flag[]): JsonObject =>
    commandFields(dialect, [...program, 'hook', ...wordsOf(merged(earlier, flags))])
  const updated = hooksIn(settings).reduce(
    (edited, hook) =>
      withFields(withWiderMatcher(edited, hook, dialect), hook.path, commandWith(hook.flags)),
    withFields(settings, [], dialect.top ?? {}),
  )
  return Object.entries(dialect.events).reduce((edited, [event, { timeout, matcher }]) => {
    const groups = fieldsAt(edited, [KEY])?.[event]
    if (groups !== undefined && !Array.isArray(groups)) throw misshapen([KEY, event], 'a list')
    if (isHandled(edited, event)) return edited
    const handler = { type: 'command', ...commandWith([]), timeout }
    const group = {
      ...(matcher && { matcher }),
      ...(dialect.isFlat ? handler : { hooks: [handler] }),
    }
    return edited.set([KEY, event, groups?.length ?? 0], group)
  }, updated)
}

function withWiderMatcher(
  settings: SettingsText,
  { event, group }: Hook,
  dialect: HookDialect,
): SettingsText {
  const [matcher, hooks] = ['matcher', KEY].map((name) => valueAt(settings.value, [...group, name]))
  const wider = dialect.events[event]?.matcher
  const isOurs =
    wider && matcher !== undefined && matcher === dialect.firstMatcher && listOf(hooks).length === 1
  return isOurs ? withFields(settings, group, { matcher: wider }) : settings
}

export function withoutHooks(settings: SettingsText, { top = {} }: HookDialect): SettingsText {
  const hooks = hooksIn(settings)
  if (hooks.length === 0) return settings
  const emptied = hooks.reduceRight((edited, { event, path, group }) => {
    const isAlone = (list: SettingsPath): boolean => listOf(valueAt(edited.value, list)).length <= 1
    if (!isAlone([...group, KEY])) return edited.remove(path)
    return edited.remove(isAlone([KEY, event]) ? [KEY, event] : group)
  }, settings)
  const rest = withoutEmpty(emptied, KEY)
  const keys = Object.keys(rest.value)
  return keys.every((key) => key in top)
    ? keys.reduce((edited, key) => edited.remove([key]), rest)
    : rest
}

export function hooksExcerpt(settings: SettingsText): string {
  const events = [...groupBy(hooksIn(settings), ({ event }) => event)].map(([event, hooks]) => [
    event,
    hooks.map(({ path, group }) => {
      const [handler, matcher] = [path, [...group, 'matcher']].map((one) =>
        valueAt(settings.value, one),
      )
      return path === group
        ? handler
        : { ...(matcher !== undefined && { matcher }), hooks: [handler] }
    }),
  ])
  return events.length === 0 ? '' : settings.excerpt([KEY], Object.fromEntries(events))
}

function handlersIn(settings: SettingsText): Handler[] {
  return Object.entries(fieldsAt(settings, [KEY]) ?? {}).flatMap(([event, groups]) =>
    listOf(groups).flatMap((matched, at) => {
      const group = [KEY, event, at]
      const paths = [
        group,
        ...listOf(valueAt(matched, [KEY])).map((_, index) => [...group, KEY, index]),
      ]
      return paths.flatMap((path) => {
        const handler = valueAt(settings.value, path)
        if (!isObject(handler) || typeof handler.command !== 'string') return []
        const command = handler.args
          ? join([handler.command, ...listOf(handler.args).map(String)])
          : handler.command
        return { event, path, group, command }
      })
    }),
  )
}

/** A user's script that calls our hook counts too, or the event would be handled twice. */
function isHandled(settings: SettingsText, event: string): boolean {
  const calls = ({ command }: { command: string }): boolean =>
    invocationOf(command.split(/[\s'";&|()]+/), 'hook') !== undefined
  return handlersIn(settings).some((handler) => handler.event === event && calls(handler))
}

/** A command that needs no quoting, such as one in a committed file, works in every shell. */
function commandFields({ onWindows }: HookDialect, words: readonly string[]): JsonObject {
  const command = join(words)
  if (process.platform !== 'win32' || command === words.join(' ')) return { command }
  if (onWindows === 'args') return { command: words[0] ?? '', args: words.slice(1) }
  const quoted = words.map((word) => `'${word.replace(/['\u2018-\u201B]/g, '$&$&')}'`)
  return { command, [onWindows]: `& ${quoted.join(' ')}` }
}

function listOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : []
}
