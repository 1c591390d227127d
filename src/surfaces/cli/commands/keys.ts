import type { Command } from 'commander'
import type { KeyDefinition } from '../../../core/facts/keys.ts'
import { type KeyOptions, VALUE_TYPES } from '../../../model/facts/definition.ts'
import { ORIGINS, type Origin } from '../../../model/origin.ts'
import { addPageOptions, examples, oneOf, type PageFlags, severalOf } from '../flags/options.ts'
import { columns, describePage, describeScope } from '../output/describe.ts'
import { show } from '../output/output.ts'
import { withMemory, workingScope } from '../store/session.ts'

const DEFINE = 'keys define languages --type string --many'

export function addKeys(program: Command): void {
  const keys = program
    .command('keys')
    .description('Manage the optional rules for the keys of claims.')
    .addHelpText('after', examples(DEFINE, 'keys list'))

  keys
    .command('define')
    .description("Set a key's rules from now on.")
    .argument('<key>')
    .option('--type <type>', VALUE_TYPES.join(', '), oneOf(VALUE_TYPES))
    .option('--many', 'the key can have several values at once')
    .option(
      '--origin <origin>',
      'an origin whose claims need no review; repeat for several, strongest first',
      severalOf(ORIGINS),
    )
    .addHelpText('after', examples(DEFINE, 'keys define build.status --origin tool --origin user'))
    .action(async (key: string, flags: KeyOptions & { origin?: Origin[] }, command: Command) => {
      const options = { type: flags.type, many: flags.many, origins: flags.origin }
      const scope = workingScope(command, 'write')
      const made = await withMemory(command, { scope }, (memory) =>
        memory.keys.define(key, options),
      )
      show(command, made, () => `Defined (${describeScope(scope)}):\n${table([made])}`)
    })

  addPageOptions(keys.command('list'))
    .description('Show the definitions that apply here.')
    .addHelpText('after', examples('keys list --global'))
    .action(async (flags: PageFlags, command: Command) => {
      const scope = workingScope(command, 'read')
      const page = await withMemory(command, { scope }, (memory) => memory.keys.list(flags))
      show(command, page, () => describePage(page, 'No key is defined here.', table))
    })
}

function table(definitions: readonly KeyDefinition[]): string {
  return columns(
    definitions.map(({ key, type = 'any type', many, origins }) => [
      key,
      type,
      many ? 'many values' : 'one value',
      origins ? `origins: ${origins.join(', ') || 'none'}` : 'any origin',
    ]),
  )
}
