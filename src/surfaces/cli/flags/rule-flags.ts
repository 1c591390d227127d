import { type Command, Option } from 'commander'
import type { RuleListOptions } from '../../../core/govern/rules/listing.ts'
import type { Handle } from '../../../core/handle/handle.ts'
import { KINDS, type Kind } from '../../../model/memory/memory.ts'
import { ORIGINS, type Origin } from '../../../model/origin.ts'
import type { Page } from '../../../model/page.ts'
import { memories as countOf, describePage } from '../output/describe.ts'
import type { Covered } from '../output/describe-governance.ts'
import { show, warn } from '../output/output.ts'
import { givenScope, globalFlags, withTenant } from '../store/session.ts'
import { addPageOptions, examples, type PageFlags, repeated, severalOf } from './options.ts'

export interface CoverageFlags {
  kind?: Kind[]
  tag?: string[]
  origin?: Origin[]
  private?: boolean
}

export function addCoverageOptions(command: Command): Command {
  return command
    .option('--kind <kind>', 'only this kind; repeat for any of several', severalOf(KINDS))
    .option('--tag <tag>', 'only with this tag; repeat for any of several', repeated)
    .option('--origin <origin>', 'only this origin; repeat for any of several', severalOf(ORIGINS))
    .addOption(new Option('--private', 'only private memories'))
}

/** What a rule covers, from its flags. Only explicit scope flags count, never the default project. */
export function coverageOf(flags: CoverageFlags, command: Command): Covered {
  const { actor, purpose } = globalFlags(command)
  if (actor ?? purpose) warn('--actor and --purpose say who makes the rule. They do not narrow it.')
  const { kind: kinds, tag: tags, origin: origins } = flags
  return { scope: givenScope(command), memories: { kinds, tags, origins, private: flags.private } }
}

/** Tells the author of a new rule how many memories it covers, and whether it replaced another rule. */
export function describeEffect({
  covers = 0,
  replaced,
}: {
  covers?: number
  replaced?: string
}): string {
  const replacing = replaced ? ' It replaces the rule that had this name.' : ''
  return `It covers ${countOf(covers)} now.${replacing}`
}

interface Book<Rule> {
  list(memory: Handle, page: RuleListOptions): Promise<Page<Rule>>
  end(memory: Handle, name: string): Promise<Rule>
  describe(rule: Rule): string
  /** The name of the subcommand that ends a rule. */
  ending: 'remove' | 'release'
  example: string
}

/** Adds the two subcommands that every kind of rule has: `list`, and `remove` or `release`. */
export function addListAndEnd<Rule extends { id: string }>(group: Command, book: Book<Rule>): void {
  addPageOptions(group.command('list', { isDefault: true }))
    .description('List all rules of this kind, newest first.')
    .addHelpText('after', examples(`${group.name()} list`))
    .action(async (flags: PageFlags, command: Command) => {
      const page = await withTenant(command, (memory) => book.list(memory, flags))
      const all = (rules: Rule[]): string =>
        rules.map((rule) => `${rule.id}  ${book.describe(rule)}`).join('\n')
      show(command, page, () => describePage(page, 'There are none.', all))
    })

  group
    .command(book.ending)
    .description('End a rule of this kind immediately.')
    .argument('<name>', 'its name or its id')
    .addHelpText('after', examples(`${group.name()} ${book.ending} ${book.example}`))
    .action(async (name: string, _flags: unknown, command: Command) => {
      const rule = await withTenant(command, (memory) => book.end(memory, name))
      show(command, rule, () => `Ended ${book.describe(rule)}`)
    })
}
