import { Argument, type Command } from 'commander'
import type { Episode, EpisodeInput, EpisodeResult } from '../../../core/procedures/episodes.ts'
import type { Procedure } from '../../../core/procedures/procedures.ts'
import { RESULTS, type Result } from '../../../model/marks/marks.ts'
import { spellCourse } from '../../../model/procedures/steps.ts'
import { addPageOptions, examples, oneOf, type PageFlags, repeated } from '../flags/options.ts'
import { describeItem, describePage, inline, paragraph } from '../output/describe.ts'
import { describeChange } from '../output/describe-write.ts'
import { show } from '../output/output.ts'
import { withMemory, workingScope } from '../store/session.ts'

interface Flags
  extends Pick<EpisodeInput, 'name' | 'used' | 'outcome' | 'note' | 'thread' | 'private'> {
  step?: string[]
  tag?: string[]
}

const RECORD =
  'episodes record "Release the API" --step "Tag main" --step "Run the smoke tests" --outcome success'

export function addEpisodes(program: Command): void {
  const episodes = program
    .command('episodes')
    .description('Record how tasks were done. Repeated successes propose a procedure.')
    .addHelpText('after', examples(RECORD))

  episodes
    .command('record')
    .description('Save a task, what was done and used, and the outcome.')
    .argument('<task>')
    .option(
      '--name <name>',
      "the same for all episodes of this kind of task (default: the task's words)",
    )
    .option('--step <text>', 'what was done; repeat for each step', repeated)
    .option('--used <id>', 'a memory or procedure that was used; can be repeated', repeated)
    .option('--outcome <outcome>', RESULTS.join(' or '), oneOf(RESULTS))
    .option('--note <text>', 'anything else about how it went')
    .option(
      '--thread <name>',
      'the conversation; several successes in one conversation count as one',
    )
    .option('--tag <tag>', 'a tag; can be repeated', repeated)
    .option('--private', 'hide the episode from agents and readers')
    .addHelpText('after', examples(RECORD))
    .action(async (task: string, { step, tag, ...flags }: Flags, command: Command) => {
      const scope = workingScope(command, 'write')
      const episode = { ...flags, task, steps: step, tags: tag }
      show(
        command,
        await withMemory(command, { scope }, (memory) => memory.episodes.record(episode)),
        describeResult,
      )
    })

  episodes
    .command('evaluate')
    .description("Record an episode's outcome.")
    .argument('<id>')
    .addArgument(new Argument('<outcome>', RESULTS.join(' or ')).argParser(oneOf(RESULTS)))
    .addHelpText('after', examples('episodes evaluate m4k2x9w7q1z8c3vb failure'))
    .action(async (id: string, outcome: Result, _flags: unknown, command: Command) => {
      show(
        command,
        await withMemory(command, {}, (memory) => memory.episodes.evaluate(id, outcome)),
        describeResult,
      )
    })

  listing(episodes, 'Show the episodes here, newest first.').action(
    async (name: string | undefined, flags: PageFlags, command: Command) => {
      const scope = workingScope(command, 'read')
      const page = await withMemory(command, { scope }, (memory) =>
        memory.episodes.list({ ...flags, name }),
      )
      show(command, page, () =>
        describePage(page, 'There is no episode here.', (all) =>
          all.map(describeEpisode).join('\n\n'),
        ),
      )
    },
  )
}

export function addProcedures(program: Command): void {
  const procedures = program
    .command('procedures')
    .description('Show the procedures that episodes have proposed, and approve them.')
    .addHelpText('after', examples('procedures', 'procedures approve m4k2x9w7q1z8c3vb'))

  listing(procedures, 'Show the procedures here, with their track records.').action(
    async (name: string | undefined, flags: PageFlags, command: Command) => {
      const scope = workingScope(command, 'read')
      const page = await withMemory(command, { scope }, (memory) =>
        memory.procedures.list({ ...flags, name }),
      )
      show(command, page, () =>
        describePage(page, 'No procedure has been proposed here.', (all) =>
          all.map(describeProcedure).join('\n\n'),
        ),
      )
    },
  )

  procedures
    .command('approve')
    .description('Promote a procedure that has enough evaluated outcomes, so that it is recalled.')
    .argument('<id>')
    .addHelpText('after', examples('procedures approve m4k2x9w7q1z8c3vb'))
    .action(async (id: string, _flags: unknown, command: Command) => {
      show(
        command,
        await withMemory(command, {}, (memory) => memory.procedures.approve(id)),
        (result) => `Promoted. ${describeChange(result)}`,
      )
    })
}

function listing(group: Command, description: string): Command {
  return addPageOptions(group.command('list', { isDefault: true }))
    .description(description)
    .argument('[name]', 'only those of this kind of task')
    .addHelpText('after', examples(`${group.name()} list "release the api"`))
}

function describeResult({ procedure, ...result }: EpisodeResult): string {
  return paragraph(
    result.standing === 'current' ? `Recorded in episode ${result.id}.` : describeChange(result),
    procedure !== undefined && `Its procedure ${procedure.id} is ${procedure.stage}.`,
  )
}

function describeEpisode(episode: Episode): string {
  const { name, outcome = 'none yet', evaluated, used } = episode
  return paragraph(
    describeItem({ ...episode, text: spellCourse(episode) }),
    `Task: ${inline(name)}. Outcome: ${outcome}${evaluated ? ', evaluated' : ''}.`,
    used.length > 0 && `Used: ${used.join(', ')}`,
  )
}

function describeProcedure(procedure: Procedure): string {
  const { id, name, version, stage, record, ready, lacks } = procedure
  const { successes, failures, evaluated } = record
  return paragraph(
    describeItem(procedure),
    `Version ${version} of "${inline(name)}", ${stage}. Successes: ${successes} (${evaluated.successes} evaluated); failures: ${failures} (${evaluated.failures} evaluated).`,
    lacks !== undefined && `It cannot be approved yet: ${lacks}.`,
    ready && `To promote it: asknown procedures approve ${id}`,
  )
}
