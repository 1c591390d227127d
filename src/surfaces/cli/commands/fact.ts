import type { Command } from 'commander'
import type { FactOptions, HistoryOptions } from '../../../core/facts/fact.ts'
import type { Context } from '../../../model/facts/condition.ts'
import type { FactPeriod } from '../../../model/facts/history.ts'
import { NEVER_KNOWN, widerFact } from '../../wider-fact.ts'
import { addMomentOptions, type MomentFlags, momentOf } from '../flags/moment.ts'
import { addPageOptions, examples, oneOf, type PageFlags } from '../flags/options.ts'
import { contextOption } from '../flags/values.ts'
import { columns, describePage } from '../output/describe.ts'
import { describeAnswer, describeFact } from '../output/describe-facts.ts'
import { show } from '../output/output.ts'
import { withMemory, workingScope } from '../store/session.ts'

interface Flags extends MomentFlags {
  subject?: string
  context?: Context
  includePrivate?: boolean
}

export function addFact(program: Command): void {
  const command = asking(program.command('fact'))
    .description('Show the value of a key, as resolved from all its claims.')
    .addHelpText(
      'after',
      examples(
        'fact home.city --valid-at 2026-10-06 --known-at "last Monday"',
        'fact reply.language --context project=shop --context holiday=false',
      ),
    )
    .action(async (key: string, flags: Flags) => {
      const options = await optionsOf(flags, command)
      const scope = workingScope(command, 'read')
      await withMemory(command, { scope }, async (memory) => {
        const fact = await memory.fact(key, options)
        const wider = await widerFact(memory, fact, options)
        const facts = wider ? [fact, wider] : [fact]
        show(command, fact, () => facts.map(describeFact).join('\n'))
      })
    })
}

export function addHistory(program: Command): void {
  const command = addPageOptions(asking(program.command('history')))
    .description('Show how a fact changed, newest first.')
    .option(
      '--along <clock>',
      'valid: as the world changed (default); known: as the store learned',
      oneOf(['valid', 'known']),
    )
    .addHelpText(
      'after',
      examples('history home.city', 'history home.city --along known --valid-at 2026-10-06'),
    )
    .action(async (key: string, flags: Flags & PageFlags & { along?: HistoryOptions['along'] }) => {
      const { limit, cursor, along = 'valid' } = flags
      const options = { ...(await optionsOf(flags, command)), limit, cursor, along }
      const scope = workingScope(command, 'read')
      const page = await withMemory(command, { scope }, (memory) => memory.history(key, options))
      show(command, page, () => describePage(page, NEVER_KNOWN, (periods) => table(periods, along)))
    })
}

function asking(command: Command): Command {
  return addMomentOptions(command)
    .argument('<key>')
    .option('--subject <subject>', 'default: user:NAME, else project:NAME, else tenant')
    .addOption(contextOption())
    .option('--include-private', 'count private memories too')
}

async function optionsOf(flags: Flags, command: Command): Promise<FactOptions> {
  const { subject, context, includePrivate } = flags
  return { subject, context, includePrivate, ...(await momentOf(flags, command)) }
}

function table(periods: readonly FactPeriod[], clock: string): string {
  const rows = periods.map((period) => [
    period.from,
    period.until ?? '',
    describeAnswer(period),
    period.evidence.join(', '),
  ])
  return columns([[`${clock} from`, 'until', 'value', 'evidence'], ...rows])
}
