import type { Command } from 'commander'
import type { RetentionReport } from '../../../core/govern/retention/run.ts'
import { RETENTION_ACTIONS, type RetentionOptions } from '../../../model/rules/rule.ts'
import { examples, oneOf, wholeNumber } from '../flags/options.ts'
import {
  addCoverageOptions,
  addListAndEnd,
  type CoverageFlags,
  coverageOf,
  describeEffect,
} from '../flags/rule-flags.ts'
import { columns, memories, paragraph } from '../output/describe.ts'
import {
  describeBytes,
  describeInferred,
  describeRetentionRule,
} from '../output/describe-governance.ts'
import { show } from '../output/output.ts'
import { withMemory, withTenant } from '../store/session.ts'

interface Flags
  extends CoverageFlags,
    Pick<RetentionOptions, 'days' | 'action' | 'framework' | 'keepFacts'> {
  fromObserved?: boolean
}

const ADD = 'retention add chats --days 90 --action erase --kind turn --framework GDPR'
const IDS_SHOWN = 3

export function addRetention(program: Command): void {
  const retention = program
    .command('retention')
    .description('Manage how long memories are kept. The scope flags select what a rule covers.')
    .addHelpText('after', examples(ADD, 'retention run --dry-run'))

  const add = retention
    .command('add')
    .description('Add a rule. It is applied by "retention run" and by upkeep.')
    .argument('<name>', "the rule's name; an existing rule with this name is replaced")
    .requiredOption('--days <count>', 'how long a memory is kept', wholeNumber)
    .requiredOption('--action <action>', RETENTION_ACTIONS.join(', '), oneOf(RETENTION_ACTIONS))
    .option('--framework <label>', 'the regulation that the rule serves, such as GDPR or HIPAA')
    .option(
      '--keep-facts',
      'when a turn is erased, keep the facts and statements extracted from it',
    )
    .option('--from-observed', 'count days from when a memory was said, not from when it was saved')
  addCoverageOptions(add)
    .addHelpText('after', examples(ADD))
    .action(async (name: string, flags: Flags, command: Command) => {
      const { days, action, framework, keepFacts, fromObserved } = flags
      const from = fromObserved ? 'observedAt' : 'recordedAt'
      const options = {
        days,
        action,
        framework,
        keepFacts,
        from,
        ...coverageOf(flags, command),
      } as const
      const rule = await withTenant(command, (memory) => memory.retention.add(name, options))
      const next = 'See what it would do with: asknown retention run --dry-run'
      show(
        command,
        rule,
        () => `Made ${describeRetentionRule(rule)}\n${describeEffect(rule)}\n${next}`,
      )
    })

  addListAndEnd(retention, {
    list: (memory, page) => memory.retention.list(page),
    end: (memory, name) => memory.retention.remove(name),
    describe: describeRetentionRule,
    ending: 'remove',
    example: 'chats',
  })

  retention
    .command('run')
    .description('Apply the retention rules now. Erasure is permanent.')
    .option('--dry-run', 'only show what would be done')
    .addHelpText('after', examples('retention run --dry-run', 'retention run --json'))
    .action(async (flags: { dryRun?: boolean }, command: Command) => {
      // A scope flag such as --user runs only the rules that were made from that scope, not wider ones.
      show(
        command,
        await withMemory(command, {}, (memory) => memory.retention.run(flags)),
        describe,
      )
    })

  retention
    .command('unarchive')
    .description('Restore archived memories. They will not be archived again.')
    .argument('<ids...>')
    .addHelpText('after', examples('retention unarchive m4k2x9w7q1z8c3vb'))
    .action(async (ids: string[], _flags: unknown, command: Command) => {
      const result = await withMemory(command, {}, (memory) => memory.retention.unarchive(ids))
      show(command, result, ({ unarchived }) => `Brought back ${memories(unarchived)}.`)
    })
}

function describe(report: RetentionReport): string {
  const { rules, erased, derived, archived, notified, keptBy, dryRun } = report
  if (rules.length === 0) return 'No retention rule was made from this scope.'
  const rows = rules.map(({ name, framework = '', action, due, kept, ids }) => [
    ...[name, framework, action, String(due), String(kept)],
    ids.slice(0, IDS_SHOWN).join(' ') + (due > IDS_SHOWN ? ' …' : ''),
  ])
  const cited = derived > 0 ? ` (including ${derived} for quoting or citing a selected memory)` : ''
  return paragraph(
    columns([['Rule', 'Framework', 'Action', 'Due', 'Kept', 'Memories'], ...rows]),
    `${dryRun ? 'To be erased' : 'Erased'}: ${erased}${cited}; archived: ${archived}; to look at: ${notified}.`,
    describeInferred(report),
    keptBy.length > 0 && `Some are kept by ${keptBy.join(', ')}.`,
    dryRun ? 'Nothing was changed.' : erased > 0 && describeBytes(report),
  )
}
