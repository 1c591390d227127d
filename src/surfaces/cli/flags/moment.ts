import type { Command } from 'commander'
import { readSpokenTime } from '../../../integrations/formats/written-time.ts'
import { parseIso } from '../../../model/time.ts'
import { MACHINE_ZONE } from '../../../model/zone.ts'
import { aside, warn } from '../output/output.ts'

export interface MomentFlags {
  validAt?: string
  knownAt?: string
}

export function addMomentOptions(command: Command): Command {
  return command
    .option('--valid-at <time>', 'what was true then: a date, or words such as "3 days ago"')
    .option('--known-at <time>', 'use only what the store had learned by this time')
}

export async function momentOf(flags: MomentFlags, command: Command): Promise<MomentFlags> {
  if (flags.knownAt !== undefined && flags.validAt === undefined && !command.optsWithGlobals().json)
    warn('This is about today, from what was known then. For that day itself, add --valid-at.')
  return {
    validAt: await timeFlag(flags.validAt, '--valid-at', command),
    knownAt: await timeFlag(flags.knownAt, '--known-at', command),
  }
}

/** Parses a time flag to ISO 8601. If the value was in another form, prints how it was understood. */
export async function timeFlag(
  value: string | undefined,
  flag: string,
  command: Command,
): Promise<string | undefined> {
  if (value === undefined) return undefined
  // "today" normally means now, which would make `--since today` match nothing.
  const spoken = flag === '--since' ? value.replace(/^\s*today\s*$/i, 'today at 00:00') : value
  const time = await readSpokenTime(spoken, flag, Date.now(), MACHINE_ZONE)
  if (parseIso(value.trim()) === undefined) aside(command, `Read ${flag} "${value}" as ${time}.`)
  return time
}
