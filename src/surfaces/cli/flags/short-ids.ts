import type { Command } from 'commander'
import type { Handle } from '../../../core/handle/handle.ts'
import { AsknownError } from '../../../model/errors.ts'
import { describeBriefly } from '../output/describe.ts'
import { withMemory } from '../store/session.ts'

/** The arguments and options that take a memory's id. Only memory ids begin with `m`, so other ids are left alone. */
const ARGUMENTS = ['id', 'ids', 'from', 'to']
const OPTIONS = ['cites', 'replaces', 'only', 'used', 'useful', 'useless', 'memory']

/** The `<to>` of `copy` is a location, not an id. */
const TAKES_NO_ID = 'copy'

const PREFIX = /^m[0-9a-hjkmnp-tv-z]{0,14}$/i
const MOST_SHOWN = 5

/** Expands id prefixes to full ids before a command runs. A prefix with no match is left for the command to reject. */
export async function expandIds(command: Command): Promise<void> {
  const places = command.registeredArguments.flatMap((argument, at) =>
    ARGUMENTS.includes(argument.name()) && command.name() !== TAKES_NO_ID ? at : [],
  )
  const given: unknown[] = [
    ...places.map((at) => command.processedArgs[at]),
    ...OPTIONS.map((name) => command.getOptionValue(name)),
  ]
  const prefixes = given
    .flat()
    .filter((one) => typeof one === 'string')
    .filter((one) => PREFIX.test(one))
  if (prefixes.length === 0) return
  const ids = new Map<unknown, string | undefined>()
  await withMemory(command, {}, async (memory) => {
    for (const prefix of prefixes) ids.set(prefix, await idBeginningWith(memory, prefix))
  })
  const expanded = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(expanded) : (ids.get(value) ?? value)
  for (const at of places) command.processedArgs[at] = expanded(command.processedArgs[at])
  for (const name of OPTIONS.filter((one) => command.getOptionValue(one) !== undefined))
    command.setOptionValue(name, expanded(command.getOptionValue(name)))
}

async function idBeginningWith(memory: Handle, prefix: string): Promise<string | undefined> {
  const { items } = await memory.list({ idPrefix: prefix.toLowerCase(), limit: MOST_SHOWN })
  if (items.length < 2) return items[0]?.id
  const matches = items.map(describeBriefly).join('\n')
  throw new AsknownError(
    'INVALID_INPUT',
    `${prefix} begins several ids. Type more of the id.\n${matches}`,
  )
}
