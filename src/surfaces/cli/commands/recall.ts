import type { Command } from 'commander'
import type { Bundle } from '../../../core/recall/bundle.ts'
import type { Context } from '../../../model/facts/condition.ts'
import type { Scope } from '../../../model/scope.ts'
import { describeItem, describeScope, paragraph } from '../describe.ts'
import { describeFact } from '../describe-facts.ts'
import { addMomentOptions, type MomentFlags, momentOf } from '../moment.ts'
import {
  addFilterOptions,
  examples,
  type FilterFlags,
  filterOf,
  textOf,
  wholeNumber,
} from '../options.ts'
import { show } from '../output.ts'
import { givenScope, withMemory, workingScope } from '../session.ts'
import { contextOption } from '../values.ts'

interface Flags extends FilterFlags, MomentFlags {
  context?: Context
  limit?: number
  tokens?: number
  includePrivate?: boolean
  within?: boolean
  prompt?: boolean
}

export function addRecall(program: Command): void {
  const command = program
    .command('recall')
    .description('Find the memories that bear on a question, best first.')
    .argument('<query...>', 'a question or keywords')
    .option('--limit <count>', 'how many memories, at most 200 (default: 10)', wholeNumber)
    .option('--tokens <count>', 'the budget for the answer (default: 2000)', wholeNumber)
    .option('--include-private', 'search private memories too')
    .option('--within', 'search every project, and all else within the scope that the flags give')
    .option('--prompt', 'print the text that a model would be given')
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
      ),
    )
    .action(run)
}

async function run(words: string[], flags: Flags, command: Command): Promise<void> {
  const query = textOf(words, command)
  const { limit, tokens, includePrivate, within, context } = flags
  const options = {
    ...(await filterOf(flags, command)),
    ...(await momentOf(flags, command)),
    context,
    limit,
    tokens,
    includePrivate,
    within,
  }
  const scope = within ? givenScope(command) : workingScope(command, 'read')
  const bundle = await withMemory(command, { scope }, (memory) => memory.recall(query, options))
  show(command, bundle, () => (flags.prompt ? bundle.text : describe(bundle, scope, flags)))
}

function describe(
  { facts, items, truncated }: Bundle,
  scope: Scope,
  { within, includePrivate }: Flags,
): string {
  const parts = [...facts.map(describeFact), ...items.map(describeItem)]
  if (truncated) parts.push('Some of the answer was cut to fit. Raise --tokens for more.')
  if (parts.length > 0) return parts.join('\n\n')
  return paragraph(
    `No memory matches (${describeScope(scope)}).`,
    !within && 'Add --within to search other projects and narrower scopes too.',
    !includePrivate && 'Add --include-private to search private memories too.',
  )
}
