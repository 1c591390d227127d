import type { Command } from 'commander'
import type { Handle } from '../../../core/handle/handle.ts'
import { toMarkdown } from '../../../integrations/formats/markdown-export.ts'
import {
  type ExportExtent,
  extentOf,
  isWhole,
  type LeftOut,
  whyLeftOut,
} from '../../../model/export/extent.ts'
import { LIMITS } from '../../../model/limits.ts'
import { itemsOf } from '../../../model/page.ts'
import { isWholeTenant, SCOPE_FIELDS } from '../../../model/scope.ts'
import { examples, oneOf } from '../flags/options.ts'
import { counted, describeScope, memories } from '../output/describe.ts'
import { printLines, toPrintableLine, warn } from '../output/output.ts'
import { givenScope, withMemory, workingScope } from '../store/session.ts'

/** Each format yields the lines of an export, and counts the omitted memories in `leftOut`. */
const FORMATS = {
  async *jsonl(memory: Handle, extent: ExportExtent, leftOut: LeftOut): AsyncGenerator<string> {
    const first = isWhole(extent) ? {} : { includePrivate: extent.private }
    const records = itemsOf(async ({ cursor }) => {
      const page = await memory.export(cursor ? { cursor } : first)
      Object.assign(leftOut, page.leftOut)
      return page
    })
    for await (const record of records) yield toPrintableLine(record)
  },

  async *markdown(memory: Handle, extent: ExportExtent, leftOut: LeftOut): AsyncGenerator<string> {
    yield '# Memories'
    const printed = new Set<string | undefined>()
    const all = itemsOf((page) => memory.list({ ...page, limit: LIMITS.pageItems }))
    for await (const item of all) {
      const why = whyLeftOut(extent, item)
      if (why) {
        leftOut[why]++
        continue
      }
      // A standing must not name an omitted memory. The list is newest first, so an included successor is already printed.
      if (item.reason && !isWhole(extent) && !printed.has(item.reason.memory))
        item.reason.memory = undefined
      printed.add(item.id)
      yield `\n${toMarkdown(item).trimEnd()}`
    }
  },
}

const WIDER_TOKEN = 'a token for the whole tenant exports them, with --global'

interface Flags {
  format: keyof typeof FORMATS
  includePrivate?: true
}

export function addExport(program: Command): void {
  program
    .command('export')
    .description(
      'Print this project\'s memories with their history, as JSON Lines that "import" can read.',
    )
    .option(
      '--format <format>',
      'jsonl, or markdown for people to read',
      oneOf(Object.keys(FORMATS)),
      'jsonl',
    )
    .option(
      '--include-private',
      'include private memories; an export of the whole store always does',
    )
    .addHelpText(
      'after',
      examples('export --global > all.jsonl', 'export --format markdown > memories.md'),
    )
    .action(run)
}

async function run({ format, includePrivate }: Flags, command: Command): Promise<void> {
  const scope = workingScope(command, 'read')
  await withMemory(command, { scope }, async (memory, store) => {
    // On a server, the token's own scope narrows the export too.
    const ofToken = (await store.bearer?.())?.scope ?? {}
    const extent = extentOf({ ...ofToken, ...scope }, includePrivate)
    const leftOut = { private: 0, outside: 0 }
    await printLines(FORMATS[format](memory, extent, leftOut))
    const parts = describeLeftOut(
      leftOut,
      isWholeTenant(ofToken) ? howToWiden(command) : WIDER_TOKEN,
    )
    const exported = `That was only ${describeScope(extent.scope)}.`
    if (parts.length > 0) warn(`${exported} Left out: ${parts.join('; ')}.`)
    else if (scope.project !== givenScope(command).project)
      warn(`${exported} For the whole store, add --global.`)
  })
}

function describeLeftOut(leftOut: LeftOut, widening: string): string[] {
  const hidden = counted(leftOut.private, 'private memory', 'private memories')
  return [
    leftOut.private > 0 && `${hidden} (add --include-private)`,
    leftOut.outside > 0 && `${memories(leftOut.outside)} of a global or wider scope (${widening})`,
  ].filter((part) => typeof part === 'string')
}

function howToWiden(command: Command): string {
  const flags = SCOPE_FIELDS.filter((name) => name in givenScope(command)).map((one) => `--${one}`)
  const without = flags.length > 0 ? ` without ${flags.join(' or ')}` : ''
  return `--global${without} exports the whole store, private memories too`
}
