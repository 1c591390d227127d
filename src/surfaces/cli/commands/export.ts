import type { Command } from 'commander'
import type { Handle } from '../../../core/handle.ts'
import { toMarkdown } from '../../../integrations/formats/markdown-export.ts'
import { LIMITS } from '../../../model/limits.ts'
import { itemsOf } from '../../../model/page.ts'
import { examples, oneOf } from '../flags/options.ts'
import { describeScope } from '../output/describe.ts'
import { printLines, toPrintableLine, warn } from '../output/output.ts'
import { givenScope, withMemory, workingScope } from '../store/session.ts'

const FORMATS = {
  async *jsonl(memory: Handle): AsyncGenerator<string> {
    for await (const record of itemsOf((page) => memory.export(page))) yield toPrintableLine(record)
  },

  async *markdown(memory: Handle): AsyncGenerator<string> {
    yield '# Memories'
    const all = itemsOf((page) => memory.list({ ...page, limit: LIMITS.pageItems }))
    for await (const item of all) yield `\n${toMarkdown(item).trimEnd()}`
  },
}
type Format = keyof typeof FORMATS

export function addExport(program: Command): void {
  program
    .command('export')
    .description('Print the memories with their history, as JSON Lines that import takes back.')
    .option(
      '--format <format>',
      'jsonl, or markdown for people to read',
      oneOf(Object.keys(FORMATS)),
      'jsonl',
    )
    .addHelpText(
      'after',
      examples('export --global > all.jsonl', 'export --format markdown > memories.md'),
    )
    .action(async ({ format }: { format: Format }, command: Command) => {
      const scope = workingScope(command, 'read')
      await withMemory(command, { scope }, (memory) => printLines(FORMATS[format](memory)))
      if (scope.project !== givenScope(command).project)
        warn(`That was what ${describeScope(scope)} sees. For all projects, add --global.`)
    })
}
