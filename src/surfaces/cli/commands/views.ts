import type { Command } from 'commander'
import type { PersonaOptions } from '../../../core/views/persona.ts'
import type { ProfileOptions } from '../../../core/views/profile.ts'
import type { TopicsOptions } from '../../../core/views/topics.ts'
import type { PersonaVerdictOptions } from '../../../core/views/verdicts.ts'
import { examples, wholeNumber } from '../flags/options.ts'
import { addViewOptions, showView } from '../flags/viewing.ts'
import { show } from '../output/output.ts'
import { withMemory, workingScope } from '../store/session.ts'

const SUBJECT = [
  '--subject <subject>',
  'default: user:NAME, else project:NAME, else tenant',
] as const

export function addProfile(program: Command): void {
  const command = program
    .command('profile')
    .description('Show the facts of one facet, or of all, with their conditions and exceptions.')
    .argument('[facet]', 'such as language, places, work, tools or preferences')
    .option(...SUBJECT)
  addViewOptions(command)
    .addHelpText('after', examples('profile --user alice', 'profile places --valid-at 2026-03-01'))
    .action((facet: string | undefined) =>
      showView<ProfileOptions>(command, (memory, options) => memory.profile(facet, options)),
    )
}

export function addTopics(program: Command): void {
  const command = program
    .command('topics')
    .description('Show related memories in clusters, or the clusters relevant to a broad question.')
    .argument('[query...]')
    .option('--topic <id>', 'only this topic, with more of its memories')
    .option('--limit <count>', 'how many topics, at most 200 (default: 20)', wholeNumber)
    .option('--lines <count>', 'how many memories per topic (default: 3)', wholeNumber)
  addViewOptions(command)
    .addHelpText('after', examples('topics', 'topics "what do we know about billing?" --prompt'))
    .action((words: string[]) =>
      showView<TopicsOptions>(command, (memory, options) =>
        memory.topics({ ...options, query: words.join(' ') || undefined }),
      ),
    )
}

const VERDICTS = {
  accept: ['Accept a proposed pattern, for as long as its evidence stays valid.', 'Accepted'],
  reject: ['Reject a pattern, which keeps it out of the persona.', 'Rejected'],
} as const

export function addPersona(program: Command): void {
  const persona = program
    .command('persona')
    .description(
      'Show lasting preferences and inferred patterns, and accept or reject the patterns.',
    )
    .addHelpText('after', examples('persona --user alice'))

  const command = addViewOptions(persona.command('show', { isDefault: true }))
    .description('Show the persona.')
    .option(...SUBJECT)
    .addHelpText('after', examples('persona show --user alice --prompt'))
    .action(
      (): Promise<void> =>
        showView<PersonaOptions>(command, (memory, options) => memory.persona.get(options)),
    )

  for (const verb of ['accept', 'reject'] as const) {
    const [description, done] = VERDICTS[verb]
    persona
      .command(verb)
      .description(description)
      .argument('<pattern>', 'its id, as the persona shows it')
      .option(...SUBJECT)
      .addHelpText('after', examples(`persona ${verb} p3f9a1c2b7d0e5a64 --user alice`))
      .action(async (id: string, flags: PersonaVerdictOptions, command: Command) => {
        const scope = workingScope(command, 'write')
        const result = await withMemory(command, { scope }, (memory) =>
          memory.persona[verb](id, flags),
        )
        show(command, result, () => `${done}. To take that back: asknown retract ${result.id}`)
      })
  }
}
