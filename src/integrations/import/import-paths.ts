import { existsSync, realpathSync } from 'node:fs'
import { isAbsolute, resolve } from 'node:path'
import { AsknownError, isRefusal, orRefusal } from '../../model/errors.ts'
import type { FormatName } from '../formats/format-names.ts'
import { FORMATS } from '../formats/formats.ts'
import { valuesOnLines } from '../formats/json-values.ts'
import { formatByName, recognise } from '../formats/recognise.ts'
import type { SourceRecord } from '../formats/source.ts'
import { rootAround } from '../git/git.ts'
import { isInside } from '../machine/path-within.ts'
import { type FoundFiles, findFiles, includedBy } from './find-files.ts'
import { type CoversRef, Importer, type ImporterOptions } from './importer.ts'
import { type Label, labeller } from './label.ts'
import { type OpenFile, openFile } from './open-file.ts'
import { importOwnExport, isOwnExport } from './own-export.ts'
import { emptyReport, type ImportReport, joinReports, MOST_NAMED, WHOLE_FILE } from './report.ts'

export interface ImportProgress {
  records: number
  /** From 0 to 1, if that is known. */
  share: number | undefined
}

export interface PathOptions extends Omit<ImporterOptions, 'format' | 'label'> {
  format?: FormatName | undefined
  ref?: string | undefined
  onProgress?: ((progress: ImportProgress) => void) | undefined
}

/**
 * Imports files, folders and globs, or standard input for `-`. With several files, a refused file is
 * reported and the rest are imported.
 */
export async function importPaths(
  names: readonly string[],
  options: PathOptions,
): Promise<ImportReport> {
  const found = await findFiles(names)
  if (options.ref !== undefined && (found.files.length > 1 || found.folders.length > 0))
    throw new AsknownError(
      'INVALID_INPUT',
      'ref: it names one file, and several were given. Leave it out.',
    )
  return new PathImport(found, options).run()
}

class PathImport {
  readonly #found: FoundFiles
  readonly #options: PathOptions
  readonly #isOne: boolean
  readonly #labelOf = labeller()
  /** Grows by the files that others include. */
  readonly #queue: string[]
  readonly #queued: Set<string>
  readonly #formats = new Set<ImportReport['format']>()
  #report: ImportReport
  /** One importer shared by all notes and documents. */
  #passages: Importer | undefined
  #records = 0

  constructor(found: FoundFiles, options: PathOptions) {
    this.#found = found
    this.#options = options
    this.#isOne = found.files.length === 1 && found.folders.length === 0
    this.#queue = [...found.files]
    this.#queued = new Set(found.files.map((path) => resolve(path)))
    this.#report = emptyReport('several', options.dryRun)
  }

  async run(): Promise<ImportReport> {
    if (!this.#isOne) await this.#passageImporter(undefined)
    for (const [at, name] of this.#queue.entries()) {
      try {
        await this.#importFile(name, at)
      } catch (error) {
        if (!isRefusal(error)) throw error
        if (this.#isOne && at === 0) throw named(name, error)
        const source = { label: this.#labelOf(name), traits: FORMATS.text, name }
        await this.#passages?.read(source, [{ at: WHOLE_FILE, problem: error.message }])
      }
    }
    if (this.#passages) this.#report = joinReports(this.#report, await this.#passages.finish())
    const [format = 'several', ...others] = this.#formats
    return {
      ...this.#report,
      format: others.length > 0 ? 'several' : format,
      files: this.#queue.length,
      skipped: this.#found.skipped.slice(0, MOST_NAMED),
    }
  }

  async #importFile(name: string, at: number): Promise<void> {
    const { as, actor, dryRun, ref, format: given } = this.#options
    const opened = await openFile(name)
    const { file, path } = opened
    const shownName = this.#isOne && at === 0 ? undefined : name
    const add = (report: ImportReport): void => {
      const problems = report.problems.map((one) => ({ ...one, ...(shownName && { file: name }) }))
      this.#report = joinReports(this.#report, { ...report, problems })
    }
    try {
      if ((given ?? 'jsonl') === 'jsonl' && isOwnExport(file)) {
        expectUnaltered(this.#options)
        this.#formats.add('export')
        return add(
          await importOwnExport(
            as({ actor }),
            this.#counted(valuesOnLines(file), opened, at),
            dryRun,
          ),
        )
      }
      const format = given ?? (await recognise(file, name))
      const traits = FORMATS[format]
      const label =
        ref !== undefined && at === 0
          ? { anywhere: ref }
          : path === undefined
            ? undefined
            : this.#labelOf(path)
      const records = this.#withIncludes(this.#counted(traits.read(file), opened, at), path)
      this.#formats.add(format)
      if (traits.isFlat)
        return await (await this.#passageImporter(label)).read(
          { label, traits, name: shownName },
          records,
        )
      if (label) await this.#passages?.leaveAlone(label)
      const importer = await Importer.start({ ...this.#options, format, label })
      await importer.read({ label, traits }, records)
      add(await importer.finish())
    } finally {
      await file.close()
    }
  }

  async #passageImporter(label: Label | undefined): Promise<Importer> {
    this.#passages ??= await Importer.start(
      { ...this.#options, format: 'text', label },
      this.#isOne ? undefined : coverageOf(this.#found, this.#labelOf),
    )
    return this.#passages
  }

  async *#counted<T>(
    records: AsyncIterable<T>,
    { progress }: OpenFile,
    at: number,
  ): AsyncGenerator<T> {
    for await (const record of records) {
      const share =
        this.#queue.length > 1 ? (at + (progress() ?? 0)) / this.#queue.length : progress()
      this.#options.onProgress?.({ records: ++this.#records, share })
      yield record
    }
  }

  async *#withIncludes(
    records: AsyncIterable<SourceRecord>,
    path: string | undefined,
  ): AsyncGenerator<SourceRecord> {
    for await (const record of records) {
      if (!('include' in record)) {
        yield record
        continue
      }
      const included = orRefusal(() => includedBy(path, record.include))
      if (included instanceof AsknownError) yield { at: record.at, problem: included.message }
      else if (!this.#queued.has(included)) {
        this.#queued.add(included)
        this.#queue.push(included)
      }
    }
  }
}

/** Matches the refs of these files, and of notes and documents that have been deleted from these folders. */
function coverageOf({ files, folders }: FoundFiles, labelOf: (path: string) => Label): CoversRef {
  const root = rootAround(realpathSync.native('.')) ?? '.'
  const project = folders.map((folder) => labelOf(`${folder}/a`).local?.project).find(Boolean)
  const labels = files.map(labelOf)
  const anywhere = new Set(labels.map((label) => label.anywhere))
  const local = new Map(labels.map((label) => [label.local?.path, label.local?.project]))
  const real = folders.map((folder) => realpathSync.native(folder))
  return (ref, scope) => {
    if (anywhere.has(ref) || (local.has(ref) && local.get(ref) === scope.project)) return true
    const isPath =
      isNamedAsProse(ref) &&
      (isAbsolute(ref) || (project !== undefined && project === scope.project))
    const path = resolve(root, ref)
    return isPath && real.some((folder) => isInside(path, folder)) && !existsSync(path)
  }
}

function isNamedAsProse(name: string): boolean {
  return FORMATS[formatByName(name) ?? 'jsonl'].isFlat === true
}

function named(name: string, { code, message }: AsknownError): AsknownError {
  return new AsknownError(
    code,
    name === '-' || message.startsWith(name) ? message : `${name}: ${message}`,
  )
}

function expectUnaltered({ ref, defaults: { tags, ...defaults } }: PathOptions): void {
  const [flag] = Object.entries({ ref, tag: tags, ...defaults }).find(([, given]) => given) ?? []
  if (!flag) return
  const cause = `--${flag} does not apply to Asknown's own export, whose memories come back as they were.`
  throw new AsknownError('INVALID_INPUT', `${cause} Leave it out.`)
}
