import { Argument, type Command } from 'commander'
import type { Handle } from '../../../core/handle/handle.ts'
import type { ChangeResult } from '../../../core/marks/outcome.ts'
import type { Related, RelatedOptions } from '../../../core/relations/related.ts'
import { ENDABLE_TYPES, RELATION_TYPES, type RelationType } from '../../../model/marks/relation.ts'
import { addMomentOptions, type MomentFlags, momentOf } from '../flags/moment.ts'
import { examples, oneOf, severalOf, wholeNumber } from '../flags/options.ts'
import { describeItem } from '../output/describe.ts'
import { describeRelation } from '../output/describe-facts.ts'
import { describeChange } from '../output/describe-write.ts'
import { show } from '../output/output.ts'
import { withMemory } from '../store/session.ts'

const VERBS = {
  relate: 'Relate two memories.',
  unrelate:
    'End a relation. For supersedes, that undoes the replacement; for repeats, it cuts an inferred citation.',
} as const

export function addRelate(program: Command): void {
  const add = <Type extends string>(
    verb: keyof typeof VERBS,
    types: readonly Type[],
    call: (memory: Handle) => (from: string, type: Type, to: string) => Promise<ChangeResult>,
  ): Command =>
    program
      .command(verb)
      .description(VERBS[verb])
      .argument('<from>')
      .addArgument(new Argument('<type>', types.join(', ')).argParser(oneOf(types)))
      .argument('<to>')
      .addHelpText('after', examples(`${verb} m4k2x9w7q1z8c3vb depends_on m7d0h5t3n6p2r9sa`))
      .action(async (from: string, type: Type, to: string, _: unknown, command: Command) => {
        const result = await withMemory(command, {}, (memory) => call(memory)(from, type, to))
        show(command, result, () => `Done. ${describeChange(result)}`)
      })
  add('relate', RELATION_TYPES, ({ relate }) => relate)
  add('unrelate', ENDABLE_TYPES, ({ unrelate }) => unrelate)
}

type Flags = MomentFlags & Omit<RelatedOptions, keyof MomentFlags> & { type?: RelationType[] }

export function addRelated(program: Command): void {
  const command = program
    .command('related')
    .description('Show the memories that are linked to this memory by relations.')
    .argument('<id>')
    .option('--depth <steps>', 'how far to go, at most 5 (default: 2)', wholeNumber)
    .option('--type <type>', 'only this type; repeat for several', severalOf(RELATION_TYPES))
    .option('--direction <way>', 'out, in or both (default)', oneOf(['out', 'in', 'both']))
    .option('--limit <count>', 'how many memories, at most 200 (default: 50)', wholeNumber)
  addMomentOptions(command)
    .addHelpText('after', examples('related m4k2x9w7q1z8c3vb --type depends_on --direction in'))
    .action(async (id: string, { type, ...flags }: Flags) => {
      const options = { ...flags, types: type, ...(await momentOf(flags, command)) }
      show(
        command,
        await withMemory(command, {}, (memory) => memory.related(id, options)),
        describe,
      )
    })
}

function describe({ items, relations, truncated }: Related): string {
  if (items.length === 0) return 'It has no such relations.'
  const parts = [relations.map(describeRelation).join('\n'), ...items.map(describeItem)]
  if (truncated) parts.push('There is more. Raise --limit, or narrow it with --type.')
  return parts.join('\n\n')
}
