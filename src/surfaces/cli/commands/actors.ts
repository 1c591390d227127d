import type { Command } from 'commander'
import type { ActorRecord } from '../../../core/govern/trust/actors.ts'
import type { Undoing } from '../../../core/govern/trust/undo.ts'
import { groupBy } from '../../../model/collections.ts'
import { addConsentOptions, agrees, type ConsentFlags } from '../flags/consent.ts'
import { type MomentFlags, timeFlag } from '../flags/moment.ts'
import { addPageOptions, examples, type PageFlags } from '../flags/options.ts'
import { columns, counted, describePage, inline, memories, paragraph } from '../output/describe.ts'
import { describeInferred, describeReaders } from '../output/describe-governance.ts'
import { show, warn } from '../output/output.ts'
import { withMemory } from '../store/session.ts'

interface Since {
  since?: string
}

const UNDO = 'actors undo web-agent --since yesterday --dry-run'

const CHECK_NAME = 'For the names, see: asknown actors'

export function addActors(program: Command): void {
  const actors = program
    .command('actors')
    .description("Monitor the trust of the agents that write here, and undo a bad agent's writes.")
    .addHelpText('after', examples('actors list', UNDO))

  addPageOptions(actors.command('list', { isDefault: true }), 200)
    .description(
      "Show each writer's trust score and the reasons. With an actor, also list its latest outcomes.",
    )
    .argument('[actor]')
    .option('--known-at <time>', 'show the scores as they were at this time')
    .addHelpText('after', examples('actors list', 'actors list web-agent --user alice'))
    .action(async (actor: string | undefined, flags: PageFlags & MomentFlags, command: Command) => {
      const knownAt = await timeFlag(flags.knownAt, '--known-at', command)
      const page = await withMemory(command, {}, (memory) =>
        memory.actors.list({ ...flags, knownAt, actor }),
      )
      const table = (records: ActorRecord[]): string =>
        [scores(records), ...(actor ? records.map(outcomes) : [])].filter(Boolean).join('\n\n')
      show(command, page, () => describePage(page, 'No such agent has written here.', table))
    })

  addConsentOptions(actors.command('undo'), 'only count what would change')
    .description(
      "Void an actor's memories and those that cite them, and restore the memories that they replaced.",
    )
    .argument('<actor>')
    .option('--since <time>', "only the actor's changes at or after this time")
    .addHelpText('after', examples(UNDO))
    .action(undo)

  addPageOptions(actors.command('exposure'))
    .description("List who was shown an actor's memories, or memories that cite them.")
    .argument('<actor>')
    .option('--since <time>', 'only memories that the actor wrote at or after this time')
    .addHelpText('after', examples('actors exposure web-agent'))
    .action(async (actor: string, flags: PageFlags & Since, command: Command) => {
      const options = { ...flags, since: await timeFlag(flags.since, '--since', command) }
      const page = await withMemory(command, {}, (memory) => memory.actors.exposure(actor, options))
      show(command, page, () =>
        describePage(
          page,
          `Nobody else was shown a memory by that actor. ${CHECK_NAME}`,
          describeReaders,
        ),
      )
    })

  actors
    .command('reset')
    .description(
      "Reset an actor's trust to that of a new writer, for every user or only for --user.",
    )
    .argument('<actor>')
    .addHelpText('after', examples('actors reset web-agent'))
    .action(async (actor: string, _flags: unknown, command: Command) => {
      const result = await withMemory(command, {}, (memory) => memory.actors.reset(actor))
      show(command, result, ({ reset }) => `Reset ${counted(reset, 'score')} of ${inline(actor)}.`)
    })
}

/** An undo destroys nothing, so it asks for confirmation only on a terminal and needs no --yes elsewhere. */
async function undo(actor: string, flags: ConsentFlags & Since, command: Command): Promise<void> {
  const since = await timeFlag(flags.since, '--since', command)
  const { yes, dryRun } = flags
  await withMemory(command, {}, async ({ actors }) => {
    if (!yes && !dryRun && process.stdin.isTTY) {
      const preview = await actors.undo(actor, { since, dryRun: true })
      const doubts = describeInferred(preview)
      if (doubts) warn(doubts)
      if (!(await agrees(`${describeUndoing(preview)} Go on?`))) return
    }
    const result = await actors.undo(actor, { since, dryRun })
    const lists = Object.entries(result.ids).filter(([, ids]) => dryRun && ids.length > 0)
    const named = lists.map(([fate, ids]) => `To be ${fate}: ${ids.join(' ')}`)
    show(command, result, () =>
      paragraph(describeUndoing(result), ...named, describeInferred(result)),
    )
  })
}

function describeUndoing({ voided, derived, restored, dryRun }: Undoing): string {
  if (voided + restored === 0)
    return `No memory or retraction by that actor is still in effect here. ${CHECK_NAME}`
  const extent =
    memories(voided) +
    (derived > 0 ? ` (including ${derived} for citing the actor's memories)` : '')
  return dryRun
    ? `This would void ${extent}, and restore ${restored}.`
    : `Voided ${extent}, and restored ${restored}.`
}

function scores(records: readonly ActorRecord[]): string {
  const rows = records.map(({ actor, user = '', score, status, writes, outcomes }) => {
    const counts = [...groupBy(outcomes, ({ type }) => type)]
    const why = counts.map(([type, { length }]) => `${length} ${type}`).join(', ')
    return [actor, user, score.toFixed(2), status, String(writes), why || 'none']
  })
  return columns([
    ['Actor', 'User', 'Trust', 'Status', 'Accepted writes', 'Latest 20 outcomes'],
    ...rows,
  ])
}

function outcomes({ user = '', outcomes }: ActorRecord): string {
  return columns(
    outcomes.map(({ at, type, memory = '', score }) => [at, user, type, memory, score.toFixed(2)]),
  )
}
