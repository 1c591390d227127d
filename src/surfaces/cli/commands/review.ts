import type { Command } from 'commander'
import type { Handle } from '../../../core/handle/handle.ts'
import type { ChangeResult } from '../../../core/marks/outcome.ts'
import type { ReviewItem } from '../../../core/review/list.ts'
import { addPageOptions, examples, type PageFlags, repeated } from '../flags/options.ts'
import { describeItem, describePage, indented, inline, paragraph } from '../output/describe.ts'
import { describeClaim } from '../output/describe-facts.ts'
import { describeChange } from '../output/describe-write.ts'
import { showEach } from '../output/each.ts'
import { show } from '../output/output.ts'
import { withMemory } from '../store/session.ts'

const QUESTIONS: Record<ReviewItem['question'], string> = {
  hold: 'is waiting for approval',
  conflict: 'seems to contradict an earlier memory',
  replace: 'would replace an earlier memory',
  correct: 'would correct an earlier memory',
  withdraw: 'would be withdrawn',
  void: 'would be voided',
  move: 'would apply in all projects',
}

const HOW_TO_SETTLE = 'Settle with: asknown review accept, reject or coexist ID…'

export function addReview(program: Command): void {
  const review = program
    .command('review')
    .description(
      'Decide on what is waiting for review: held and quarantined writes, proposed changes and conflicts.',
    )
    .addHelpText('after', examples('review', 'review accept m4k2x9w7q1z8c3vb'))

  addPageOptions(review.command('list', { isDefault: true }), 200)
    .description('Show the queue of every project, newest first.')
    .addHelpText('after', examples('review list --user alice'))
    .action(async (flags: PageFlags, command: Command) => {
      const page = await withMemory(command, {}, (memory) => memory.review.list(flags))
      const queue = (items: ReviewItem[]): string =>
        [...items.map(describe), HOW_TO_SETTLE].join('\n\n')
      show(command, page, () => describePage(page, 'Nothing waits for review.', queue))
    })

  const verdict = (name: string, description: string): Command =>
    review
      .command(name)
      .description(description)
      .argument('<ids...>', 'as the queue lists them')
      .addHelpText('after', examples(`review ${name} m4k2x9w7q1z8c3vb`))

  verdict(
    'accept',
    'Accept a memory, replacing those that it conflicts with, or approve a requested change.',
  )
    .option('--only <id>', 'replace only this earlier memory; can be repeated', repeated)
    .action((ids: string[], flags: { only?: string[] }, command: Command) =>
      settle(ids, command, (memory, id) => memory.review.accept(id, flags)),
    )
  verdict(
    'reject',
    'Void a memory, and hold later claims of its values for review; or decline a requested change.',
  ).action((ids: string[], _flags: unknown, command: Command) =>
    settle(ids, command, (memory, id) => memory.review.reject(id)),
  )
  verdict('coexist', 'Accept a memory, and also keep those that it conflicts with.').action(
    (ids: string[], _flags: unknown, command: Command) =>
      settle(ids, command, (memory, id) => memory.review.coexist(id)),
  )
}

function settle(
  ids: readonly string[],
  command: Command,
  verdict: (memory: Handle, id: string) => Promise<ChangeResult>,
): Promise<void> {
  return withMemory(command, {}, (memory) =>
    showEach(command, ids, async (id) => {
      const [item] = (await memory.review.list({ id })).items
      const result = await verdict(memory, id)
      const others = await Promise.all((item?.against ?? []).map((other) => memory.get(other.id)))
      return { result, words: [result, ...others].map(describeChange).join('\n') }
    }),
  )
}

function describe(item: ReviewItem): string {
  const { id, question, because, askedBy, expiresAt, claims, against } = item
  const asked = [because.replace('_', ' '), askedBy && `from ${inline(askedBy)}`]
  const details = [...asked, `expires ${expiresAt.slice(0, 10)}`].filter(Boolean).join(', ')
  const body = paragraph(
    describeItem(item),
    ...claims.map((claim) => `Claims ${describeClaim(claim)}`),
    ...against.map((earlier) => `Earlier: ${describeItem(earlier)}`),
  )
  return `${id} ${QUESTIONS[question]} (${details})\n${indented(body)}`
}
