import { type Command, InvalidArgumentError, Option } from 'commander'
import type { ListOptions } from '../../../core/read/list.ts'
import type { Scalar } from '../../../model/json.ts'
import { KINDS, type Kind } from '../../../model/memory/memory.ts'
import { timeFlag } from './moment.ts'
import { pairOf } from './values.ts'

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  asknown ${line}`).join('\n')}`
}

export function wholeNumber(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError('It must be a whole number.')
  return Number(value)
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}

/** Rejects a repeated scope or actor flag. Keeping only the last value would silently leave someone out. */
export function single(value: string, earlier?: string): string {
  if (earlier === undefined || earlier === value) return value
  throw new InvalidArgumentError('It takes one value. Run the command once for each.')
}

/** A parser for one of some words, in any letter case. */
export function oneOf<Choice extends string>(
  choices: readonly Choice[],
): (value: string) => Choice {
  return (value) => {
    const choice = choices.find((word) => word === value.toLowerCase())
    if (!choice) throw new InvalidArgumentError(`It must be one of ${choices.join(', ')}.`)
    return choice
  }
}

export function severalOf<Choice extends string>(
  choices: readonly Choice[],
): (value: string, earlier?: Choice[]) => Choice[] {
  return (value, earlier = []) => [...earlier, oneOf(choices)(value)]
}

export function metadataOption(description: string): Option {
  return new Option('--meta <name=value>', description).argParser(
    (pair: string, earlier: Record<string, Scalar> = {}) => {
      const [name, value] = pairOf(pair)
      return { ...earlier, [name]: value }
    },
  )
}

/**
 * The arguments as one text. A command that takes text allows unknown options, since `-x` and
 * `- item` are text; what looks like a mistyped flag is refused here, unless it follows `--`.
 */
export function textOf(words: readonly string[], command: Command): string {
  const flag = words.find((word) => /^--[a-z][a-z-]*(?:=|$)/.test(word))
  if (flag !== undefined && !process.argv.includes('--')) {
    command.error(`error: unknown option '${flag.split('=', 1)}'. If it is text, put -- before it.`)
  }
  return words.join(' ')
}

export interface PeriodFlags {
  since?: string
  until?: string
}

export function addPeriodOptions(command: Command): Command {
  return command
    .option('--since <time>', 'only at or after this time (UTC unless it says otherwise)')
    .option('--until <time>', 'only before this time')
}

export async function periodOf(
  { since, until }: PeriodFlags,
  command: Command,
): Promise<PeriodFlags> {
  return {
    since: await timeFlag(since, '--since', command),
    until: await timeFlag(until, '--until', command),
  }
}

export interface FilterFlags extends PeriodFlags {
  kind?: Kind[]
  tag?: string[]
  meta?: Record<string, Scalar>
  by?: string
  thread?: string
  ref?: string
}

export function addFilterOptions(command: Command, { kinds = true } = {}): Command {
  if (kinds)
    command.option('--kind <kind>', 'only this kind; repeat for any of several', severalOf(KINDS))
  return addPeriodOptions(command)
    .option('--tag <tag>', 'only with this tag; repeat for all of several', repeated)
    .addOption(metadataOption('only with this metadata; can be repeated'))
    .option('--by <actor>', 'only what this actor wrote', single)
    .option('--thread <name>', 'only this conversation')
    .option('--ref <source>', 'only from this source: a ref, or the path of an imported file')
}

export async function filterOf(flags: FilterFlags, command: Command): Promise<ListOptions> {
  const { kind, tag, meta, by, thread } = flags
  return {
    kinds: kind,
    tags: tag,
    metadata: meta,
    actor: by,
    thread,
    ...(await periodOf(flags, command)),
  }
}

export interface PageFlags {
  limit: number
  cursor?: string
}

export function addPageOptions(command: Command, most = 1000): Command {
  return command
    .option(
      '--limit <count>',
      `how many to show, at most ${most}`,
      wholeNumber,
      Math.min(100, most),
    )
    .option('--cursor <cursor>', 'continue from the previous page')
}

export function port(value: string): number {
  if (wholeNumber(value) > 65_535) throw new InvalidArgumentError('It must be at most 65535.')
  return Number(value)
}
