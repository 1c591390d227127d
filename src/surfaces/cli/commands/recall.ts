import type { Command } from 'commander'
import type { Bundle } from '../../../core/recall/bundle.ts'
import { unlessFault } from '../../../model/errors.ts'
import type { Context } from '../../../model/facts/condition.ts'
import type { Scope } from '../../../model/scope.ts'
import { toProfileEntry } from '../../../model/views/profile-entry.ts'
import { addMomentOptions, type MomentFlags, momentOf } from '../flags/moment.ts'
import {
  addFilterOptions,
  examples,
  type FilterFlags,
  filterOf,
  textOf,
  wholeNumber,
} from '../flags/options.ts'
import { contextOption } from '../flags/values.ts'
import { describeScope, paragraph } from '../output/describe.ts'
import { describeFact } from '../output/describe-facts.ts'
import { degradedInWords, describeRecalled } from '../output/describe-ranking.ts'
import { show, warn } from '../output/output.ts'
import { refMeant } from '../sources/source-label.ts'
import { givenScope, globalFlags, withMemory, workingScope } from '../store/session.ts'

interface Flags extends FilterFlags, MomentFlags {
  context?: Context
  limit?: number
  tokens?: number
  includePrivate?: boolean
  within?: boolean
  prompt?: boolean
  explain?: boolean
  label?: string
}

/** Milliseconds that a recall may first spend embedding memories that other commands have saved. */
const CATCH_UP = 3000

export function addRecall(program: Command): void {
  const command = program
    .command('recall')
    .description('Find the memories relevant to a question, best first.')
    .argument('<query...>', 'a question or keywords')
    .option('--limit <count>', 'how many memories, at most 200 (default: 10)', wholeNumber)
    .option('--tokens <count>', 'the token budget for the answer (default: 2000)', wholeNumber)
    .option('--include-private', 'search private memories too')
    .option('--within', 'search every project, and all else within the scope that the flags give')
    .option('--explain', "show what each memory's score is made of")
    .option('--prompt', 'print the text that a model would be given')
    .option('--label <name>', 'a label for this recall, to find it later with "audit bundles"')
    .addOption(contextOption())
  addMomentOptions(addFilterOptions(command))
    .allowUnknownOption()
    .addHelpText(
      'after',
      examples(
        'recall "why did we drop Redis?"',
        'recall deploy --kind decision --since 2026-01-01',
        'recall postgres --known-at yesterday',
        'recall --within "rate limit"',
        'recall --project shop --project billing "rate limit"',
      ),
    )
    .action(run)
}

async function run(words: string[], flags: Flags, command: Command): Promise<void> {
  const query = textOf(words, command)
  const { limit, tokens, includePrivate, within, context, explain, label } = flags
  const { projects: named = [] } = globalFlags(command)
  const projects = named.length > 1 ? named : undefined
  const options = {
    projects,
    ...(await filterOf(flags, command)),
    ...(await momentOf(flags, command)),
    context,
    limit,
    tokens,
    includePrivate,
    within,
    explain,
    label,
  }
  const here = within ? givenScope(command) : workingScope(command, 'read')
  const { project: _, ...shared } = here
  const scope = projects ? shared : here
  const bundle = await withMemory(command, { scope }, async (memory, store) => {
    // Ignore an embedder failure here: the recall hits the same failure and reports it.
    await unlessFault(store.work({ deadline: CATCH_UP, only: 'embedding' }))
    return memory.recall(query, { ...options, ref: await refMeant(memory, flags.ref) })
  })
  if (!globalFlags(command).json) for (const aid of bundle.degraded) warn(degradedInWords(aid))
  show(command, bundle, () =>
    flags.prompt
      ? bundle.text
      : describe(bundle, { ...scope, ...(projects && { project: projects.join(' or ') }) }, flags),
  )
}

function describe(
  { id, profile = [], facts, items, truncated }: Bundle,
  scope: Scope,
  { within, includePrivate }: Flags,
): string {
  const parts = [
    ...(profile.length > 0 ? [toProfileEntry(profile)] : []),
    ...facts.map(describeFact),
    ...items.map(describeRecalled),
  ]
  if (truncated) parts.push('Some of the answer was cut to fit. Raise --tokens for more.')
  if (items.length > 0) parts.push(`Bundle ${id}`)
  if (parts.length > 0) return parts.join('\n\n')
  return paragraph(
    `No memory matches (${describeScope(scope)}).`,
    !within && 'Add --within to search other projects and narrower scopes too.',
    !includePrivate && 'Add --include-private to search private memories too.',
  )
}
