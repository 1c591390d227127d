import type { Handle } from '../../core/handle/handle.ts'
import type { WriteRefusal } from '../../core/write/remember.ts'
import type { WriteResult } from '../../core/write/results.ts'
import { groupBy, unique } from '../../model/collections.ts'
import { AsknownError, orRefusal } from '../../model/errors.ts'
import type { Identity } from '../../model/identity.ts'
import { DEFAULT_IMPORTANCE } from '../../model/memory/memory.ts'
import { type Scope, scopeKey, scope as scopeSchema } from '../../model/scope.ts'
import type { SecretPattern } from '../../model/secrets/pattern.ts'
import { waits } from '../../model/standing/standing.ts'
import { validate } from '../../model/validation.ts'
import type { FormatName } from '../formats/format-names.ts'
import type { Traits } from '../formats/formats.ts'
import { FORMATS } from '../formats/formats.ts'
import type {
  Home,
  Position,
  Problem,
  SourceEntry,
  SourceRecord,
  UncheckedInput,
} from '../formats/source.ts'
import { ImportBatch } from './batch.ts'
import { EarlierImports, type ImportedVersion, isUnchanged, withdrawerFor } from './catalogue.ts'
import { type Label, labelIn } from './label.ts'
import { pairEdits } from './pair-edits.ts'
import { type Placement, placer } from './placement.ts'
import { rehearsal } from './rehearsal.ts'
import { Relations } from './relations.ts'
import { repeatGuard } from './repeat-guard.ts'
import { addProblem, emptyReport, type ImportReport, type ScopeReport } from './report.ts'
import { type Defaults, inParts, inputOf } from './shape.ts'
import { takenBackIn } from './taken-back.ts'
import { type ImportTarget, memoriesIn } from './target.ts'

const NO_LABELS = { kind: 'note', importance: DEFAULT_IMPORTANCE, tags: [] } as const

export interface ImporterOptions {
  /** An owner's handle. */
  as(identity: Pick<Identity, 'actor' | 'scope'>): Handle
  actor: string
  format: FormatName
  placement: Placement
  /** Without a label, nothing is replaced or withdrawn. */
  label: Label | undefined
  defaults: Defaults
  dryRun: boolean
  /** The tenant's secret patterns, needed to recognise a passage that was stored redacted. Default: fetched from the store. */
  patterns?: readonly SecretPattern[] | undefined
}

/** One file of an import. An import has several files only if all of them contain passages. */
export interface ImportedFile {
  label: Label | undefined
  traits: Traits
  /** The file's name in problem reports, if the import has several files. */
  name?: string | undefined
}

/** Whether a `ref` belongs to one of a multi-file import's files, including deleted files. */
export type CoversRef = (ref: string, scope: Scope) => boolean

/** One scope that the source writes to. */
interface Destination {
  tally: ScopeReport
  target: ImportTarget
  catalogue: EarlierImports
  /** The labels that were read into the catalogue one by one. */
  labels: Set<string>
  /** New passages. They are written last, so that each can be paired, as an edit, with a passage that has disappeared. */
  added: Write[]
}

interface Write {
  source: ImportedFile
  entry: SourceEntry
  input: UncheckedInput
  to: Destination
  earlier?: ImportedVersion
}

/**
 * Saves the valid records and reports the rest. Importing again is idempotent. Several files form one
 * import, so that they share transactions and a passage can move between them.
 */
export class Importer {
  readonly #options: ImporterOptions
  readonly #format: Traits
  readonly #patterns: readonly SecretPattern[]
  readonly #report: ImportReport
  readonly #place: (home: Home) => Scope | undefined
  readonly #relations: Relations
  readonly #keyOf = repeatGuard()
  readonly #destinations = new Map<string, Destination>()
  /** Problems wait with the writes, so that all are reported in the order of the file. */
  #batch = new ImportBatch<Write | (Problem & { source: ImportedFile })>()
  readonly #covers: CoversRef | undefined
  /** The labels of the sources in which something has failed. */
  readonly #failed = new Set<string | undefined>()

  static async start(options: ImporterOptions, covers?: CoversRef): Promise<Importer> {
    const { as, actor, placement } = options
    const { tenant } = placement.given
    const whole = tenant === undefined ? {} : { tenant }
    const patterns = options.patterns ?? (await as({ actor, scope: whole }).patterns.list()).items
    return new Importer(options, whole, patterns, covers)
  }

  private constructor(
    options: ImporterOptions,
    tenant: Scope,
    patterns: readonly SecretPattern[],
    covers: CoversRef | undefined,
  ) {
    this.#options = options
    this.#covers = covers
    const { format } = options
    this.#format = FORMATS[format]
    this.#patterns = patterns
    this.#report = emptyReport(format, options.dryRun)
    this.#place = placer(options.placement)
    this.#relations = new Relations(this.#targetIn(tenant))
  }

  async read(
    source: ImportedFile,
    records: AsyncIterable<SourceRecord> | Iterable<SourceRecord>,
  ): Promise<void> {
    // An emptied file has no record to open a scope, but its old passages must still be withdrawn.
    if (source.traits.holds === 'passages')
      await this.#open(this.#options.placement.working, source)
    for await (const record of records) await this.#take(record, source)
  }

  /** Keeps a file's memories from being withdrawn. For a covered file that has no passages and is imported separately. */
  async leaveAlone(label: Label): Promise<void> {
    const { catalogue, tally } = await this.#open(this.#options.placement.working)
    for (const { id, ref } of catalogue.unmet())
      if (ref === labelIn(tally.scope, label)) catalogue.meet(id)
  }

  async #take(record: SourceRecord, source: ImportedFile): Promise<void> {
    if ('include' in record) return
    if ('problem' in record) return this.#enqueue({ ...record, source })
    if ('relationship' in record) {
      await this.#flush()
      const isMade = await this.#relations.make(record.relationship)
      this.#report[isMade ? 'relations' : 'looseRelations']++
      return
    }
    const to = await this.#destinationOf(record, source)
    if (to && 'leftOut' in record) this.#report.leftOut++
    if (to && 'input' in record)
      for (const entry of inParts(record, this.#format)) await this.#consider(entry, source, to)
  }

  async finish(): Promise<ImportReport> {
    const report = this.#report
    if (this.#covers) await this.#open(this.#options.placement.working)
    const destinations = [...this.#destinations.values()]
    await this.#flush()
    for (const destination of destinations) await this.#writeAdded(destination)
    await this.#flush()
    if (this.#format.isWhole) for (const one of destinations) await this.#withdrawGone(one)
    report.scopes = destinations
      .map(({ tally }) => tally)
      .filter(({ stored, duplicates }) => stored + duplicates > 0)
    return report
  }

  async #destinationOf(
    home: Home & { at: Position },
    source: ImportedFile,
  ): Promise<Destination | undefined> {
    const scope = this.#place(home)
    if (!scope) {
      this.#report.outOfScope++
      return undefined
    }
    const known = this.#destinations.get(scopeKey(scope))
    const checked = known ?? orRefusal(() => validate(scopeSchema, scope))
    if (!(checked instanceof AsknownError)) return this.#open(scope, source)
    await this.#enqueue({ at: home.at, problem: checked.message, source })
    return undefined
  }

  /** A scope, with what earlier imports of a source have left in it. */
  async #open(scope: Scope, source?: ImportedFile): Promise<Destination> {
    const to = this.#destinations.get(scopeKey(scope)) ?? (await this.#enter(scope))
    const ref = source?.label && labelIn(scope, source.label)
    const { holds, isFlat } = this.#format
    if (ref === undefined || to.labels.has(ref) || this.#covers?.(ref, scope)) return to
    to.labels.add(ref)
    if (holds === 'passages' || holds === 'rows')
      for await (const item of memoriesIn(to.target, scope, { ref, actor: this.#options.actor }))
        if (!isFlat || item.ref === ref) to.catalogue.add(item)
    return to
  }

  async #enter(scope: Scope): Promise<Destination> {
    const { label, actor } = this.#options
    const target = this.#targetIn(scope)
    const catalogue = new EarlierImports(this.#patterns)
    // One pass for all the files, since each search by a label reads the whole scope.
    if (this.#covers)
      for await (const item of memoriesIn(target, scope, { actor }))
        if (item.ref !== undefined && this.#covers(item.ref, scope)) catalogue.add(item)
    if (this.#format.holds === 'passages')
      for (const item of await takenBackIn(target, scope, actor)) catalogue.addTakenBack(item)
    const tally = { scope, ref: label && labelIn(scope, label), stored: 0, duplicates: 0 }
    const destination = { tally, target, catalogue, labels: new Set<string>(), added: [] }
    this.#destinations.set(scopeKey(scope), destination)
    return destination
  }

  #targetIn(scope: Scope, actor = this.#options.actor): ImportTarget {
    const handle = this.#options.as({ actor, scope })
    return this.#options.dryRun ? rehearsal(handle, scope, this.#patterns) : handle
  }

  /** Decides whether an entry is there already, is a new version, or is new. */
  async #consider(entry: SourceEntry, source: ImportedFile, to: Destination): Promise<void> {
    const { catalogue, tally } = to
    const ref = source.label && labelIn(tally.scope, source.label)
    const input = inputOf(entry, ref, this.#options.defaults, source.traits)
    const write = { source, entry, input, to }
    const twin = catalogue.twinOf(input)
    if (twin && isUnchanged(twin, input, entry)) return this.#count(write, 'duplicates', twin.id)
    if (!twin && catalogue.wasTakenBack(input)) return this.#count(write, 'duplicates', undefined)
    if (this.#format.holds === 'rows' && entry.id !== undefined)
      return this.#enqueue({ ...write, earlier: catalogue.newestAt(input) })
    if (twin && !twin.mayReturn) return this.#enqueue({ ...write, earlier: twin })
    if (this.#format.holds === 'passages' && catalogue.hasUnmet) to.added.push(write)
    else await this.#enqueue(write)
  }

  async #writeAdded(to: Destination): Promise<void> {
    const passages = to.added.map((write) => ({
      write,
      text: String(write.input.text),
      ref: String(write.input.ref),
    }))
    const edits = pairEdits(passages, this.#goneFrom(to))
    // Withdraw a moved passage first. Otherwise it would count as a duplicate and keep the old file's ref.
    const texts = new Set(passages.map(({ text }) => text))
    await this.#withdraw(
      to,
      this.#goneFrom(to).filter(({ text }) => texts.has(text)),
    )
    const isThere = new Set(this.#goneFrom(to))
    for (const one of passages) {
      const earlier = edits.get(one)
      await this.#enqueue({ ...one.write, ...(earlier && isThere.has(earlier) && { earlier }) })
    }
  }

  /**
   * The memories that are no longer in their source. Sources with a failure are excluded, since parts of
   * them may be unread.
   */
  #goneFrom({ catalogue }: Destination): ImportedVersion[] {
    const isSure = ({ ref }: ImportedVersion): boolean =>
      this.#format.isFlat ? !this.#failed.has(ref) : this.#report.failed === 0
    return catalogue.unmet().filter(isSure)
  }

  async #withdrawGone(from: Destination): Promise<void> {
    await this.#withdraw(from, this.#goneFrom(from))
    this.#report.spared += from.catalogue.unmet().length
  }

  async #withdraw(
    { catalogue, tally }: Destination,
    gone: readonly ImportedVersion[],
  ): Promise<void> {
    if (gone.length === 0) return
    const target = this.#targetIn(tally.scope, withdrawerFor(this.#options.actor))
    for (const { id } of gone) {
      await target.retract(id)
      catalogue.meet(id)
      this.#report.withdrawn++
    }
  }

  #fail({ label, name }: ImportedFile, problem: Problem): void {
    this.#failed.add(label?.anywhere).add(label?.local?.path)
    addProblem(this.#report, problem, name)
  }

  async #enqueue(item: Write | (Problem & { source: ImportedFile })): Promise<void> {
    const input = 'input' in item ? item.input : {}
    if (!this.#batch.hasRoomFor(input)) await this.#flush()
    this.#batch.add(item, input)
  }

  async #flush(): Promise<void> {
    const { items } = this.#batch
    this.#batch = new ImportBatch()
    const results = new Map<Write, WriteResult | WriteRefusal | undefined>()
    const writes = items.filter((item) => 'input' in item)
    for (const [{ target }, group] of groupBy(writes, ({ to }) => to)) {
      const answers = await target.rememberEach(group.map((write) => this.#request(write)))
      for (const [at, write] of group.entries()) results.set(write, answers[at])
    }
    for (const item of items) {
      if ('problem' in item) this.#fail(item.source, item)
      else this.#settle(item, results.get(item) as WriteResult | WriteRefusal)
    }
  }

  /** A passage gets no idempotency key, since a key would stop it from moving to another file. */
  #request({ entry, input, earlier }: Write): UncheckedInput {
    const hasKey = this.#format.holds !== 'passages'
    return {
      ...(hasKey && { idempotencyKey: this.#keyOf(entry, earlier?.id) }),
      // The source is authoritative, so the new version inherits no kind, importance or tags from the old one.
      ...(isReplaceable(earlier) && { replaces: earlier.id, ...NO_LABELS }),
      ...input,
    }
  }

  #settle(write: Write, result: WriteResult | WriteRefusal): void {
    const report = this.#report
    if (result.outcome === 'refused') {
      // Our idempotency key was already used with different input: the same record, imported under another label or flags.
      const isRepeat = result.code === 'CONFLICT' && write.input.idempotencyKey === undefined
      if (isRepeat) this.#count(write, 'duplicates', undefined)
      else if (result.code === 'ERASED') report.erased++
      else this.#fail(write.source, { at: write.entry.at, problem: result.message })
      return
    }
    if (result.redacted.length > 0)
      report.redacted = unique([...report.redacted, ...result.redacted]).sort()
    this.#count(write, result.outcome === 'stored' ? 'stored' : 'duplicates', result.id)
    if (result.outcome !== 'stored') return
    if (waits(result.standing) || result.conflicts.length > 0) report.toReview++
    if (isReplaceable(write.earlier) && !waits(result.standing)) {
      report.replaced++
      write.to.catalogue.meet(write.earlier.id)
    }
  }

  #count({ entry, to }: Write, outcome: 'stored' | 'duplicates', memory: string | undefined): void {
    this.#report[outcome]++
    to.tally[outcome]++
    if (memory !== undefined) to.catalogue.meet(memory)
    if (this.#format.holds === 'rows')
      this.#relations.note(entry, { memory, isNew: outcome === 'stored', scope: to.tally.scope })
  }
}

function isReplaceable(version: ImportedVersion | undefined): version is ImportedVersion {
  return version !== undefined && version.standing !== 'retracted'
}
