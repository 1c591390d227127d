import type { Command } from 'commander'
import type { AuditEvent } from '../../../core/audit/list.ts'
import type { PastBundle } from '../../../core/recall/past-bundles.ts'
import {
  addPageOptions,
  addPeriodOptions,
  examples,
  type PageFlags,
  type PeriodFlags,
  periodOf,
  single,
} from '../flags/options.ts'
import {
  columns,
  describePage,
  describeScope,
  inline,
  memories,
  paragraph,
} from '../output/describe.ts'
import { describeReaders } from '../output/describe-governance.ts'
import { show } from '../output/output.ts'
import { withMemory } from '../store/session.ts'
import { addArchiveCommand } from './audit-archive.ts'
import { addProofCommands } from './audit-proof.ts'

interface ListFlags extends PageFlags, PeriodFlags {
  by?: string
  action?: string
  memory?: string
  refused?: boolean
}

/** Matches a recall's default limit. An event with more ids shows only a count. */
const MOST_IDS = 10

export function addAudit(program: Command): void {
  const audit = program
    .command('audit')
    .description('Check and read the log of every write, read and refusal.')
    .addHelpText('after', examples('audit verify', 'audit list --refused'))

  addProofCommands(audit)
  addArchiveCommand(audit)

  const list = audit
    .command('list')
    .description('Show events, newest first. The scope flags filter them.')
    .option('--by <actor>', 'only the calls of this actor', single)
    .option('--action <name>', 'only this operation, such as recall')
    .option('--memory <id>', 'only events that name this memory')
    .option('--refused', 'only refusals')
  addPageOptions(addPeriodOptions(list))
    .addHelpText(
      'after',
      examples('audit list --by claude --since 2026-03-01', 'audit list --memory m4k2x9w7q1z8c3vb'),
    )
    .action(listEvents)

  addPageOptions(audit.command('readers'))
    .description('List who was shown a memory, even an erased one.')
    .argument('<id>')
    .addHelpText('after', examples('audit readers m4k2x9w7q1z8c3vb'))
    .action(async (id: string, flags: PageFlags, command: Command) => {
      const page = await withMemory(command, {}, (memory) => memory.audit.readers(id, flags))
      show(command, page, () => describePage(page, 'Nobody was shown it.', describeReaders))
    })

  addPageOptions(audit.command('bundles'), 20)
    .description('Show the text that a past recall returned, without memories erased since.')
    .argument('<id-or-label>', "a bundle's id, or the label that its recall was given")
    .addHelpText('after', examples('audit bundles ticket-4711'))
    .action(async (name: string, flags: PageFlags, command: Command) => {
      const page = await withMemory(command, {}, (memory) => memory.audit.bundles(name, flags))
      const describe = (all: PastBundle[]): string => all.map(describeBundle).join('\n\n')
      show(command, page, () => describePage(page, 'No recall has this id or label.', describe))
    })

  audit
    .command('adopt')
    .description('Switch the store to this audit log, when its original log is permanently lost.')
    .addHelpText('after', examples('audit adopt'))
    .action(adopt)
}

async function adopt(_flags: unknown, command: Command): Promise<void> {
  const result = await withMemory(command, {}, (memory) => memory.audit.adopt())
  show(command, result, ({ adopted }) =>
    adopted
      ? 'The store now writes to this log, which records the change.'
      : "This is the store's own log already.",
  )
}

async function listEvents({ by: actor, ...flags }: ListFlags, command: Command): Promise<void> {
  const options = { ...flags, ...(await periodOf(flags, command)), actor }
  const page = await withMemory(command, {}, (memory) => memory.audit.list(options))
  const heading = ['#', 'Time', 'Actor', 'Role', 'Action', 'Outcome', 'Scope', 'Memories']
  const table = (events: AuditEvent[]): string => columns([heading, ...events.map(toRow)])
  show(command, page, () => describePage(page, 'There are no such events.', table))
}

function toRow(event: AuditEvent): string[] {
  const ids = event.memories ?? []
  return [
    String(event.seq),
    event.at,
    event.actor ?? '(erased)',
    event.role,
    event.dryRun ? `${event.action} (dry run)` : event.action,
    event.refused ? 'partly refused' : event.outcome,
    event.scope ? describeScope(event.scope) : '(erased)',
    ids.length > MOST_IDS ? memories(ids.length) : ids.join(' '),
  ]
}

function describeBundle({ id, at, actor, scope, text, missing }: PastBundle): string {
  return paragraph(
    `Bundle ${id}, ${at}, for ${inline(actor ?? '(erased)')} (${scope ? describeScope(scope) : 'erased'}).`,
    text || (missing.length === 0 && 'It was empty.'),
    missing.length > 0 && `Erased since, or kept from you by a rule: ${missing.join(' ')}`,
  )
}
