import { type Command, InvalidArgumentError } from 'commander'
import { FORMAT_NAMES, type FormatName } from '../../../integrations/formats/format-names.ts'
import { isFault, messageOf } from '../../../model/errors.ts'
import { KINDS, type Kind } from '../../../model/memory/memory.ts'
import { ORIGINS, type Origin } from '../../../model/origin.ts'
import { isWholeTenant, SCOPE_FIELDS, type ScopeField } from '../../../model/scope.ts'
import { examples, oneOf, repeated, severalOf } from '../flags/options.ts'
import { describeImport, describeProblem } from '../output/describe-import.ts'
import { show, warn } from '../output/output.ts'
import {
  actingAgent,
  givenScope,
  globalFlags,
  withHandles,
  workingScope,
} from '../store/session.ts'

interface Flags {
  format?: FormatName
  ref?: string
  dryRun?: boolean
  across?: ScopeField[]
  kind?: Kind
  origin?: Origin
  tag?: string[]
  private?: boolean
}

export function addImport(program: Command): void {
  program
    .command('import')
    .description(
      "Save notes, documents, a chat export or another product's memories. A rerun brings in only what changed.",
    )
    .argument('[paths...]', 'files, folders and globs, or - for standard input')
    .option(
      '--format <format>',
      `${FORMAT_NAMES.join(', ')} (default: detected from the content)`,
      oneOf(FORMAT_NAMES),
    )
    .option('--dry-run', 'only report what would be imported')
    .option('--ref <label>', "what to call the source (default: the file's path)", label)
    .option(
      '--across <field>',
      "disregard the source's own user, project, agent or session; can be repeated",
      severalOf(SCOPE_FIELDS),
    )
    .option(
      '--kind <kind>',
      'the kind of records that have none (default: note, or document)',
      oneOf(KINDS),
    )
    .option(
      '--origin <origin>',
      "the origin of records that have none (default: user; tool for documents, and agent for other products')",
      oneOf(ORIGINS),
    )
    .option('--tag <tag>', 'a tag for records that have none; can be repeated', repeated)
    .option('--private', 'make records private unless they say otherwise')
    .addHelpText(
      'after',
      examples(
        'import NOTES.md docs/adr handbook.pdf',
        'import chatgpt-export.zip --global --dry-run',
        'import mem0.json --across session',
        'import - --ref wiki --origin external < page.txt',
      ),
    )
    .action(run)
}

function label(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('It must not be empty.')
  return value
}

async function run(paths: string[], flags: Flags, command: Command): Promise<void> {
  if (paths.length === 0 && process.stdin.isTTY)
    command.error('error: name a file, or pipe one in.')
  const { format, ref, dryRun = false, across = [], tag: tags, ...defaults } = flags
  const { actor = actingAgent(command) ?? 'cli', global } = globalFlags(command)
  const { importPaths } = await import('../../../integrations/import/import-paths.ts')
  const { ProgressBar } = await import('../output/progress.ts')
  const { embedPending } = await import('../store/embed-pending.ts')
  const here = workingScope(command, dryRun ? 'read' : 'write')
  await withHandles(command, async (as, store) => {
    const bearer = await store.bearer?.()
    const working = { ...bearer?.scope, ...here }
    const placement = {
      given: { ...bearer?.scope, ...givenScope(command) },
      working,
      across: global && !actingAgent(command) ? [...across, 'project' as const] : across,
    }
    const seesPatterns = !bearer || (bearer.role === 'owner' && isWholeTenant(bearer.scope))
    const bar = new ProgressBar('Importing {bar} {percentage}%, record {records}')
    const count = new ProgressBar('Importing record {records}')
    const report = await importPaths(paths.length > 0 ? paths : ['-'], {
      ...{ as, format, ref, dryRun, placement },
      actor: bearer?.actor ?? actor,
      defaults: { ...defaults, tags },
      patterns: seesPatterns ? undefined : [],
      onProgress: ({ records, share }) =>
        (share === undefined ? count : bar).report(share ?? 0, 1, { records }),
    }).finally(() => [bar, count].map((one) => one.stop()))
    for (const problem of report.problems) warn(describeProblem(problem))
    show(command, report, () => describeImport(report, working))
    if (report.failed > 0) process.exitCode = 1
    if (dryRun) return
    await embedPending(store).catch((error: unknown) => {
      if (!isFault(error)) throw error
      warn(`The memories are saved, and wait to be embedded. ${messageOf(error)}`)
    })
  })
}
