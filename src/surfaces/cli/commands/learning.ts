import type { Command } from 'commander'
import type { FeedbackResult } from '../../../core/learning/feedback.ts'
import type { LearningReport } from '../../../core/learning/learning.ts'
import { addConsentOptions, agrees, type ConsentFlags, mustAsk } from '../flags/consent.ts'
import { examples, repeated } from '../flags/options.ts'
import { columns, counted, inline, paragraph } from '../output/describe.ts'
import { show } from '../output/output.ts'
import { globalFlags, withMemory } from '../store/session.ts'

const STAGES: Record<LearningReport['stage'], string> = {
  collecting: 'Ranking is unchanged so far.',
  boosts: 'Ranking uses simple boosts.',
  ranker: 'Ranking uses a trained ranker.',
}

export function addFeedback(program: Command): void {
  program
    .command('feedback')
    .description('Say which memories of a recall helped. It changes the order of later recalls.')
    .argument('<bundle>', 'the bundle id, from the last line of the recall')
    .option('--useful <id>', 'a memory that helped; can be repeated', repeated)
    .option('--useless <id>', 'a memory that did not; can be repeated', repeated)
    .addHelpText('after', examples('feedback e7k2x9w4q1z8c3vb5n6m --useful m4k2x9w7q1z8c3vb'))
    .action(async (bundle: string, flags: Record<string, string[]>, command: Command) => {
      const { useful, useless } = flags
      if (!useful && !useless) command.error('error: give --useful or --useless, with an id.')
      const result = await withMemory(command, {}, (memory) =>
        memory.feedback(bundle, { useful, useless }),
      )
      show(command, result, () => `Noted. ${describeStage(result)}`)
    })
}

export function addLearning(program: Command): void {
  const learning = program
    .command('learning')
    .description('See or erase what feedback has taught.')
    .addHelpText('after', examples('learning show', 'learning reset --user alice --yes'))

  learning
    .command('show')
    .description("Explain how a user's feedback changes their ranking.")
    .addHelpText('after', examples('learning show', 'learning show --user alice'))
    .action(async (_flags: unknown, command: Command) => {
      show(command, await withMemory(command, {}, (memory) => memory.learning.get()), describe)
    })

  addConsentOptions(learning.command('reset'))
    .description(
      "Erase feedback and all that was learned: everyone's, unless --user or --project narrows it.",
    )
    .addHelpText('after', examples('learning reset --yes', 'learning reset --user alice'))
    .action(reset)
}

async function reset(flags: ConsentFlags, command: Command): Promise<void> {
  const { user, project } = globalFlags(command)
  const whose = user === undefined ? "every user's feedback" : `the feedback of ${inline(user)}`
  const where = project === undefined ? '' : ` in the project ${inline(project)}`
  if (mustAsk(flags, command, 'a reset') && !(await agrees(`Erase ${whose}${where}?`))) return
  const result = await withMemory(command, {}, (memory) => memory.learning.reset())
  show(command, result, ({ users, remains }) =>
    paragraph(
      users > 0 ? `Erased the feedback of ${counted(users, 'user')}.` : 'There was no feedback.',
      remains.length > 0 && `Bytes of it may remain in: ${remains.join('; ')}.`,
    ),
  )
}

function describeStage({ signals, stage }: FeedbackResult): string {
  return `${counted(signals, 'signal')}. ${STAGES[stage]}`
}

function describe(report: LearningReport): string {
  const { nextAt, trial, tendencies } = report
  const percent = (share: number): string => `${Math.round(100 * share)}%`
  const rows = tendencies.map(({ factor, trait, value, project, after }) => [
    `× ${factor.toFixed(2)}`,
    `${trait} ${value}`,
    project === undefined ? (after ? `after a ${after} has helped` : '') : `in project ${project}`,
  ])
  return paragraph(
    describeStage(report) + (nextAt ? ` The next stage begins at ${nextAt}.` : ''),
    trial !== undefined &&
      `In its last trial, a new ranker put ${percent(trial.candidate)} of held-out pairs in order, ` +
        `against ${percent(trial.current)}, and was ${trial.adopted ? '' : 'not '}adopted.`,
    rows.length > 0 && `\nA score is multiplied by each that applies:\n${columns(rows)}`,
    rows.length === 0 && report.stage !== 'collecting' && 'No tendency stands out from chance yet.',
  )
}
