import type { Command } from 'commander'
import type { Handle } from '../../../core/handle/handle.ts'
import type { ViewOptions } from '../../../core/views/deliver.ts'
import type { Block, Line, View } from '../../../model/views/view.ts'
import { describeScope, indented, inline, memories, paragraph } from '../output/describe.ts'
import { show, warn } from '../output/output.ts'
import { withMemory, workingScope } from '../store/session.ts'
import { addMomentOptions, type MomentFlags, momentOf } from './moment.ts'
import { wholeNumber } from './options.ts'
import { contextOption } from './values.ts'

const IDS_SHOWN = 3

export function addViewOptions(command: Command): Command {
  return addMomentOptions(command)
    .addOption(contextOption())
    .option('--include-private', 'use private memories too')
    .option('--tokens <count>', 'the token budget for the view (default: 4000)', wholeNumber)
    .option('--prompt', 'print the text for a model')
    .option('--prose', 'have the narrator model rewrite the view as prose')
}

/** Reads a view with the command's flags, and prints it. */
export async function showView<Flags>(
  command: Command,
  read: (memory: Handle, options: Flags & ViewOptions) => Promise<View>,
): Promise<void> {
  const { prompt, ...flags } = command.opts<Flags & MomentFlags & { prompt?: boolean } & object>()
  const options = { ...flags, ...(await momentOf(flags, command)) } as Flags & ViewOptions
  const scope = workingScope(command, 'read')
  const view = await withMemory(command, { scope }, (memory) => read(memory, options))
  for (const lack of view.degraded) warn(lackInWords(lack))
  show(command, view, () => (prompt ? view.text : describe(view, describeScope(scope))))
}

function lackInWords(lack: string): string {
  return lack === 'narrator'
    ? 'There is no prose: no narrator is set, it failed, its budget is used up, or the view is private. See "asknown doctor".'
    : `A block is empty, since its source is missing or circular: ${inline(lack)}`
}

function describe(
  { title, templateVersion, digest, blocks, prose, truncated }: View,
  where: string,
): string {
  const filled = blocks.filter(({ lines }) => lines.length > 0 || templateVersion !== undefined)
  const parts = [
    `${inline(title)}${templateVersion === undefined ? '' : ` (template ${templateVersion}, digest ${digest})`}`,
    ...(prose === undefined ? [] : [indented(prose)]),
    ...filled.map(describeBlock),
  ]
  if (filled.length === 0 && !truncated) parts.push(`There is nothing to show (${where}).`)
  if (truncated) parts.push('Some of it was left out. Raise --tokens, or ask for less.')
  return parts.join('\n\n')
}

function describeBlock({ id, title, size, lines }: Block): string {
  const heading = inline(title) + (size === undefined ? '' : ` (${memories(size)}, topic ${id})`)
  return paragraph(heading, indented(lines.map(describeLine).join('\n') || '(nothing)'))
}

function describeLine({ id, text, cites, origin, label, fact }: Line): string {
  const more = cites.length > IDS_SHOWN && `${cites.length - IDS_SHOWN} more`
  const isPattern = fact && (label === 'proposed' || label === 'inferred')
  const labels = [label, isPattern && `pattern ${id}`, origin, ...cites.slice(0, IDS_SHOWN), more]
  return `${inline(text)}  [${labels.filter(Boolean).join(', ')}]`
}
