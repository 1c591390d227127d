import type { Command } from 'commander'
import type { Handle } from '../../../core/handle/handle.ts'
import type { Provenance } from '../../../core/read/why.ts'
import { AsknownError } from '../../../model/errors.ts'
import { stands, statusInWords } from '../../../model/standing/standing.ts'
import { examples } from '../flags/options.ts'
import { paragraph } from '../output/describe.ts'
import { show } from '../output/output.ts'
import { expectProject } from '../project/workspace.ts'
import { withMemory } from '../store/session.ts'

export function addShare(program: Command): void {
  program
    .command('share')
    .description(
      'Write memories into the repository, a Markdown file each, for the team to get through git.',
    )
    .argument('<ids...>')
    .addHelpText('after', examples('share m4k2x9w7q1z8c3vb'))
    .action(async (ids: string[], _flags: unknown, command: Command) => {
      const { root, scope, following } = expectProject(command)
      const { share } = await import('../../../integrations/project/shared.ts')
      const stories = await withMemory(command, {}, (memory) =>
        Promise.all(ids.map((id) => expectShareable(memory, id, scope.project))),
      )
      const files = stories.map((story) => ({
        id: story.id,
        file: share(root, following, story, predecessorsOf(story)),
      }))
      show(command, { files }, () =>
        paragraph(
          ...files.map(({ id, file }) => `Wrote ${id} to ${file}`),
          'Commit that. A clone imports shared memories once "asknown init" has been run there.',
        ),
      )
    })
}

async function expectShareable(
  memory: Handle,
  id: string,
  project: string | undefined,
): Promise<Provenance> {
  const story = await memory.why(id)
  const obstacle =
    (story.private && 'it is private') ||
    (!stands(story.standing) && `it is ${statusInWords(story)}`) ||
    (story.form && `it has the form ${story.form}, which a file would lose`) ||
    ((story.scope.project ?? project) !== project && 'it belongs to another project')
  if (obstacle)
    throw new AsknownError(
      'FORBIDDEN',
      `Memory ${id} cannot be shared, since ${obstacle}. Nothing was written.`,
    )
  return story
}

function predecessorsOf({ id, relations }: Provenance): string[] {
  return relations.flatMap(({ from, type, to }) => (from === id && type === 'supersedes' ? to : []))
}
