import { type Command, Option } from 'commander'
import type { RuleListOptions } from '../../../core/govern/rules/listing.ts'
import type { Handle } from '../../../core/handle.ts'
import { KINDS, type Kind } from '../../../model/memory.ts'
import { ORIGINS, type Origin } from '../../../model/origin.ts'
import type { Page } from '../../../model/page.ts'
import type { Selector } from '../../../model/rules/selector.ts'
import type { Scope } from '../../../model/scope.ts'
import { memories as countOf, describePage, describeScope, inline } from '../output/describe.ts'
import { show, warn } from '../output/output.ts'
import { givenScope, globalFlags, withTenant } from '../store/session.ts'
import { addPageOptions, examples, type PageFlags, repeated, severalOf } from './options.ts'

export interface CoverageFlags {
  kind?: Kind[]
  tag?: string[]
  origin?: Origin[]
  private?: boolean
}

export interface Covered {
  scope: Scope
  memories: Selector
}

export function addCoverageOptions(command: Command): Command {
  return command
    .option('--kind <kind>', 'only this kind; repeat for any of several', severalOf(KINDS))
    .option('--tag <tag>', 'only with this tag; repeat for any of several', repeated)
    .option('--origin <origin>', 'only this origin; repeat for any of several', severalOf(ORIGINS))
    .addOption(new Option('--private', 'only private memories'))
}

/** The scope flags say what a rule covers. The default project never counts. */
export function coverageOf(flags: CoverageFlags, command: Command): Covered {
  const { actor, purpose } = globalFlags(command)
  if (actor ?? purpose) warn('--actor and --purpose say who makes the rule. They do not narrow it.')
  const { kind: kinds, tag: tags, origin: origins } = flags
  return { scope: givenScope(command), memories: { kinds, tags, origins, private: flags.private } }
}

/** `private memories tagged health, of user alice` */
export function describeCoverage({ scope, memories }: Covered): string {
  const { kinds, tags, origins } = memories
  const privacy = memories.private === undefined ? '' : memories.private ? 'private ' : 'open '
  const tests = [anyOf('of kind', kinds), anyOf('tagged', tags), anyOf('of origin', origins)]
  const where = Object.keys(scope).length > 0 ? describeScope(scope) : 'the whole tenant'
  return [`${privacy}memories`, ...tests, `in ${where}`].filter(Boolean).join(' ')
}

/** What someone who has just made a rule should check. */
export function describeEffect({
  covers = 0,
  replaced,
}: {
  covers?: number
  replaced?: string
}): string {
  const replacing = replaced ? ' It takes the place of the rule that had this name.' : ''
  return `It covers ${countOf(covers)} now.${replacing}`
}

export function anyOf(label: string, values: readonly string[] | undefined): string | undefined {
  return values && `${label} ${values.map(inline).join(' or ')}`
}

interface Book<Rule> {
  list(memory: Handle, page: RuleListOptions): Promise<Page<Rule>>
  end(memory: Handle, name: string): Promise<Rule>
  describe(rule: Rule): string
  /** The command that ends one. */
  ending: 'remove' | 'release'
  example: string
}

/** The two commands that every kind of rule has. */
export function addListAndEnd<Rule extends { id: string }>(group: Command, book: Book<Rule>): void {
  addPageOptions(group.command('list', { isDefault: true }))
    .description('Show them all, newest first.')
    .addHelpText('after', examples(`${group.name()} list`))
    .action(async (flags: PageFlags, command: Command) => {
      const page = await withTenant(command, (memory) => book.list(memory, flags))
      const all = (rules: Rule[]): string =>
        rules.map((rule) => `${rule.id}  ${book.describe(rule)}`).join('\n')
      show(command, page, () => describePage(page, 'There are none.', all))
    })

  group
    .command(book.ending)
    .description('End one, at once.')
    .argument('<name>', 'its name or its id')
    .addHelpText('after', examples(`${group.name()} ${book.ending} ${book.example}`))
    .action(async (name: string, _flags: unknown, command: Command) => {
      const rule = await withTenant(command, (memory) => book.end(memory, name))
      show(command, rule, () => `Ended ${book.describe(rule)}`)
    })
}
