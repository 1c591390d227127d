import type { Command } from 'commander'
import { waitingInWords } from '../../../model/standing/standing.ts'
import { examples, wholeNumber } from '../flags/options.ts'
import { describeScope, paragraph } from '../output/describe.ts'
import { show } from '../output/output.ts'
import { withMemory, workingScope } from '../store/session.ts'

export function addBrief(program: Command): void {
  program
    .command('brief')
    .description(
      'Show the memories that an agent is given when it starts, or when it touches these files.',
    )
    .argument('[files...]')
    .option('--tokens <count>', 'the token budget (default: 2000)', wholeNumber)
    .addHelpText('after', examples('brief', 'brief src/auth/jwt.ts'))
    .action(async (files: string[], flags: { tokens?: number }, command: Command) => {
      const scope = workingScope(command, 'read')
      const options = { ...flags, files: files.length > 0 ? files : undefined }
      const found = await withMemory(command, { scope }, (memory) => memory.brief(options))
      show(command, found, ({ text, waiting }) =>
        paragraph(
          text ||
            `The brief is empty (${describeScope(scope)}). It lists only decisions, constraints and similar kinds of memory, or those about the files that you name. To search the rest: asknown recall QUERY`,
          waiting > 0 && waitingInWords(waiting),
        ),
      )
    })
}
