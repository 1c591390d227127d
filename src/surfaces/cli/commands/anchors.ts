import type { Command } from 'commander'
import type { RevalidateResult } from '../../../core/anchors/revalidate.ts'
import type { Item } from '../../../model/standing/item.ts'
import { addPageOptions, examples, type PageFlags } from '../flags/options.ts'
import {
  describeBriefly,
  describePage,
  describeScope,
  indented,
  inline,
  paragraph,
} from '../output/describe.ts'
import { describeDrift } from '../output/describe-drift.ts'
import { describeChange } from '../output/describe-write.ts'
import { showEach } from '../output/each.ts'
import { show } from '../output/output.ts'
import { expectLocal, withMemory, workingScope } from '../store/session.ts'

const WHAT_NEXT =
  'If a memory is still true: asknown revalidate ID. If not: asknown remember TEXT --replaces ID, or asknown retract ID'

export function addStale(program: Command): void {
  addPageOptions(program.command('stale'))
    .description('Show the memories that are stale in this checkout, with what changed.')
    .addHelpText('after', examples('stale', 'stale --json'))
    .action(async (flags: PageFlags, command: Command) => {
      expectLocal(
        command,
        'A server sees no checkout, so it cannot tell which anchors have changed.',
      )
      const scope = workingScope(command, 'read')
      const page = await withMemory(command, { scope }, (memory) =>
        memory.list({ ...flags, standings: ['stale'] }),
      )
      const all = (items: Item[]): string => [...items.map(describeStale), WHAT_NEXT].join('\n\n')
      show(command, page, () =>
        describePage(page, `Nothing is stale (${describeScope(scope)}).`, all),
      )
    })
}

function describeStale(item: Item): string {
  const changes = (item.reason?.anchors ?? []).map((drift) => indented(describeDrift(drift)))
  return paragraph(
    describeBriefly(changes.length > 0 ? { ...item, reason: undefined } : item),
    ...changes,
  )
}

export function addRevalidate(program: Command): void {
  program
    .command('revalidate')
    .description('Confirm that a memory is still true of the current code, and record who checked.')
    .argument('<ids...>')
    .addHelpText('after', examples('revalidate m4k2x9w7q1z8c3vb'))
    .action((ids: string[], _flags: unknown, command: Command) =>
      withMemory(command, {}, (memory) =>
        showEach(command, ids, async (id) => {
          const result = await memory.revalidate(id)
          return { result, words: describeRevalidation(result) }
        }),
      ),
    )
}

function describeRevalidation(result: RevalidateResult): string {
  const unwatched = result.gone.map(
    (anchor) => `${inline(anchor)} is gone, and is no longer watched.`,
  )
  const remedy = `To give the memory a new anchor: asknown remember TEXT --replaces ${result.id} --anchor PATH`
  return paragraph(
    `Revalidated. ${describeChange(result)}`,
    ...unwatched,
    unwatched.length > 0 && remedy,
  )
}
