import type { Command } from 'commander'
import type { PageDefinition } from '../../../core/views/definitions.ts'
import type { PageViewOptions } from '../../../core/views/page.ts'
import { idsOf } from '../../../model/collections.ts'
import type { PageTemplate } from '../../../model/views/template.ts'
import { addPageOptions, examples, type PageFlags, wholeNumber } from '../flags/options.ts'
import { addViewOptions, showView } from '../flags/viewing.ts'
import { jsonIn } from '../input/files.ts'
import { columns, describePage, describeScope, inline } from '../output/describe.ts'
import { show } from '../output/output.ts'
import { withMemory, workingScope } from '../store/session.ts'

const DEFINE = 'pages define customer customer.json --global'
const SHOW = 'pages show customer --user alice'

export function addPages(program: Command): void {
  const pages = program
    .command('pages')
    .description('Define and read documents that are built from queries and other views.')
    .addHelpText('after', examples(DEFINE, SHOW))

  pages
    .command('define')
    .description("Set the next version of a page's template.")
    .argument('<name>')
    .argument('<file>', 'the template as JSON, or - for standard input')
    .addHelpText('after', examples(DEFINE))
    .action(async (name: string, file: string, _flags: unknown, command: Command) => {
      const template = await jsonIn<PageTemplate>(file, 'Correct it, and save it as UTF-8.')
      const scope = workingScope(command, 'write')
      const made = await withMemory(command, { scope }, (memory) =>
        memory.pages.define(name, template),
      )
      show(command, made, () => `Defined:\n${table([made])}`)
    })

  const reading = addViewOptions(pages.command('show'))
    .description('Show a page.')
    .argument('<name>')
    .option('--template-version <number>', 'build it from an earlier template', wholeNumber)
    .addHelpText('after', examples(SHOW, 'pages show brief --known-at "last Monday"'))
    .action(
      (name: string): Promise<void> =>
        showView<PageViewOptions>(reading, (memory, options) => memory.pages.get(name, options)),
    )

  addPageOptions(pages.command('list', { isDefault: true }))
    .description('Show the pages here, or every version of one.')
    .argument('[name]')
    .addHelpText('after', examples('pages list', 'pages list customer --json'))
    .action(async (name: string | undefined, flags: PageFlags, command: Command) => {
      const scope = workingScope(command, 'read')
      const page = await withMemory(command, { scope }, (memory) =>
        memory.pages.list({ ...flags, name }),
      )
      show(command, page, () =>
        describePage(page, `No ${name ? 'such ' : ''}page is defined here.`, table),
      )
    })

  pages
    .command('remove')
    .description("Withdraw a page's template. The memories that it showed stay.")
    .argument('<name>')
    .addHelpText('after', examples('pages remove customer --global'))
    .action(async (name: string, _flags: unknown, command: Command) => {
      const scope = workingScope(command, 'write')
      const removed = await withMemory(command, { scope }, (memory) => memory.pages.remove(name))
      show(command, removed, () => `Removed ${inline(removed.name)} (${describeScope(scope)}).`)
    })
}

function table(definitions: readonly PageDefinition[]): string {
  return columns(
    definitions.map(({ name, version, scope, recordedAt, template }) => [
      name,
      `template ${version}`,
      describeScope(scope),
      recordedAt.slice(0, 10),
      idsOf(template.blocks).join(', '),
    ]),
  )
}
