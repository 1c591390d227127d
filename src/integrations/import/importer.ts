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
import type { Entry, Home, Input, Position, Problem, SourceRecord } from '../formats/source.ts'
import { Batch } from './batch.ts'
import { Catalogue, isUnchanged, type Version, withdrawerFor } from './catalogue.ts'
import { type Label, labelIn } from './label.ts'
import { pairEdits } from './pair-edits.ts'
import { type Placement, placer } from './placement.ts'
import { rehearsal } from './rehearsal.ts'
import { Relations } from './relations.ts'
import { repeatGuard } from './repeat-guard.ts'
import { addProblem, emptyReport, type ImportReport, type ScopeReport } from './report.ts'
import { type Defaults, inParts, inputOf } from './shape.ts'
import { takenBackIn } from './taken-back.ts'
import { memoriesIn, type Target } from './target.ts'

const NO_LABELS = { kind: 'note', importance: DEFAULT_IMPORTANCE, tags: [] } as const

export interface ImportOptions {
  /** An owner's handle. */
  as(identity: Pick<Identity, 'actor' | 'scope'>): Handle
  actor: string
  /** A format of files, or what the records of another source are. */
  format: FormatName | Traits
  placement: Placement
  /** Without one, nothing is replaced or withdrawn. */
  label: Label | undefined
  defaults: Defaults
  dryRun: boolean
  /** The tenant's secret patterns, by which a redacted passage is known again. Default: asked for. */
  patterns?: readonly SecretPattern[] | undefined
}

/** One scope that the source writes to. */
interface Destination {
  tally: ScopeReport
  target: Target
  catalogue: Catalogue
  /** New passages, which wait for the end of the file to be paired with those that are gone. */
  added: Write[]
}

interface Write {
  entry: Entry
  input: Input
  to: Destination
  earlier?: Version
}

/** Saves what can be saved of the records, and names the rest. Doing it again adds nothing. */
export async function importRecords(
  records: AsyncIterable<SourceRecord> | Iterable<SourceRecord>,
  options: ImportOptions,
): Promise<ImportReport> {
  const { as, actor, placement } = options
  const { tenant } = placement.given
  const whole = tenant === undefined ? {} : { tenant }
  const patterns = options.patterns ?? (await as({ actor, scope: whole }).patterns.list()).items
  const importer = new Importer(options, whole, patterns)
  for await (const record of records) await importer.take(record)
  return importer.finish()
}

class Importer {
  readonly #options: ImportOptions
  readonly #format: Traits
  readonly #patterns: readonly SecretPattern[]
  readonly #report: ImportReport
  readonly #place: (home: Home) => Scope | undefined
  readonly #relations: Relations
  readonly #keyOf = repeatGuard()
  readonly #destinations = new Map<string, Destination>()
  /** Problems wait with the writes, so that all are reported in the order of the file. */
  #batch = new Batch<Write | Problem>()

  constructor(options: ImportOptions, tenant: Scope, patterns: readonly SecretPattern[]) {
    this.#options = options
    const { format } = options
    this.#format = typeof format === 'string' ? FORMATS[format] : format
    this.#patterns = patterns
    this.#report = emptyReport(typeof format === 'string' ? format : 'project', options.dryRun)
    this.#place = placer(options.placement)
    this.#relations = new Relations(this.#targetIn(tenant))
  }

  async take(record: SourceRecord): Promise<void> {
    if ('problem' in record) return this.#enqueue(record)
    if ('relationship' in record) {
      await this.#flush()
      const isMade = await this.#relations.make(record.relationship)
      this.#report[isMade ? 'relations' : 'looseRelations']++
      return
    }
    const to = await this.#destinationOf(record)
    if (to && 'leftOut' in record) this.#report.leftOut++
    if (to && 'input' in record)
      for (const entry of inParts(record, this.#format)) await this.#consider(entry, to)
  }

  async finish(): Promise<ImportReport> {
    const report = this.#report
    // An emptied file names no scope, and its passages are gone all the same.
    if (this.#format.holds === 'passages') await this.#open(this.#options.placement.working)
    const destinations = [...this.#destinations.values()]
    await this.#flush()
    for (const destination of destinations) await this.#writeAdded(destination)
    await this.#flush()
    if (this.#format.isWhole) for (const one of destinations) await this.#withdrawGone(one)
    const { as, actor, dryRun } = this.#options
    for (const { tally } of this.#format.isOfUsers && !dryRun ? destinations : [])
      if (tally.stored > 0)
        await as({ actor, scope: tally.scope }).reprocess({ unread: true, actor, ref: tally.ref })
    report.scopes = destinations
      .map(({ tally }) => tally)
      .filter(({ stored, duplicates }) => stored + duplicates > 0)
    return report
  }

  async #destinationOf(home: Home & { at: Position }): Promise<Destination | undefined> {
    const scope = this.#place(home)
    if (!scope) {
      this.#report.outOfScope++
      return undefined
    }
    const known = this.#destinations.get(scopeKey(scope))
    const checked = known ?? orRefusal(() => validate(scopeSchema, scope))
    if (!(checked instanceof AsknownError)) return this.#open(scope)
    await this.#enqueue({ at: home.at, problem: checked.message })
    return undefined
  }

  async #open(scope: Scope): Promise<Destination> {
    const known = this.#destinations.get(scopeKey(scope))
    if (known) return known
    const { label, actor } = this.#options
    const ref = label && labelIn(scope, label)
    const target = this.#targetIn(scope)
    const catalogue = new Catalogue(this.#patterns)
    const { holds, isFlat } = this.#format
    if (ref !== undefined && (holds === 'passages' || holds === 'rows')) {
      for await (const item of memoriesIn(target, scope, { ref, actor }))
        if (!isFlat || item.ref === ref) catalogue.add(item)
    }
    if (holds === 'passages')
      for (const item of await takenBackIn(target, scope, actor)) catalogue.addTakenBack(item)
    const tally = { scope, ref, stored: 0, duplicates: 0 }
    const destination = { tally, target, catalogue, added: [] }
    this.#destinations.set(scopeKey(scope), destination)
    return destination
  }

  #targetIn(scope: Scope, actor = this.#options.actor): Target {
    const handle = this.#options.as({ actor, scope })
    return this.#options.dryRun ? rehearsal(handle, scope, this.#patterns) : handle
  }

  /** Decides whether an entry is there already, is a new version, or is new. */
  async #consider(entry: Entry, to: Destination): Promise<void> {
    const { catalogue, tally } = to
    const input = inputOf(entry, tally.ref, this.#options.defaults, this.#format)
    const write = { entry, input, to }
    const twin = catalogue.twinOf(input)
    if (twin && isUnchanged(twin, input, entry)) return this.#count(write, 'duplicates', twin.id)
    if (!twin && catalogue.wasTakenBack(input)) return this.#count(write, 'duplicates', undefined)
    if (this.#format.holds === 'rows' && entry.id !== undefined)
      return this.#enqueue({ ...write, earlier: catalogue.newestAt(input) })
    if (twin && !twin.mayReturn) return this.#enqueue({ ...write, earlier: twin })
    if (this.#format.holds === 'passages' && catalogue.hasUnmet) to.added.push(write)
    else await this.#enqueue(write)
  }

  /** After a failure, what seems gone may only be unread, so nothing is taken for an edit of it. */
  async #writeAdded({ added, catalogue }: Destination): Promise<void> {
    const passages = added.map((write) => ({
      write,
      text: String(write.input.text),
      ref: String(write.input.ref),
    }))
    const edits = pairEdits(passages, this.#report.failed > 0 ? [] : catalogue.unmet())
    for (const one of passages) await this.#enqueue({ ...one.write, earlier: edits.get(one) })
  }

  async #withdrawGone({ catalogue, tally }: Destination): Promise<void> {
    const gone = catalogue.unmet()
    const isSure = this.#report.failed === 0
    this.#report[isSure ? 'withdrawn' : 'spared'] += gone.length
    if (!isSure || gone.length === 0) return
    const target = this.#targetIn(tally.scope, withdrawerFor(this.#options.actor))
    for (const { id } of gone) await target.retract(id)
  }

  async #enqueue(item: Write | Problem): Promise<void> {
    const input = 'input' in item ? item.input : {}
    if (!this.#batch.hasRoomFor(input)) await this.#flush()
    this.#batch.add(item, input)
  }

  async #flush(): Promise<void> {
    const { items } = this.#batch
    this.#batch = new Batch()
    const results = new Map<Write, WriteResult | WriteRefusal | undefined>()
    const writes = items.filter((item) => 'input' in item)
    for (const [{ target }, group] of groupBy(writes, ({ to }) => to)) {
      const answers = await target.rememberEach(group.map((write) => this.#request(write)))
      for (const [at, write] of group.entries()) results.set(write, answers[at])
    }
    for (const item of items) {
      if ('problem' in item) addProblem(this.#report, item)
      else this.#settle(item, results.get(item) as WriteResult | WriteRefusal)
    }
  }

  /** A passage has no key: with one, it could never move from one file to another. */
  #request({ entry, input, earlier }: Write): Input {
    const hasKey = this.#format.holds !== 'passages'
    return {
      ...(hasKey && { idempotencyKey: this.#keyOf(entry, earlier?.id) }),
      // The source says what the record is now, so it takes no label from its earlier version.
      ...(isReplaceable(earlier) && { replaces: earlier.id, ...NO_LABELS }),
      ...input,
    }
  }

  #settle(write: Write, result: WriteResult | WriteRefusal): void {
    const report = this.#report
    if (result.outcome === 'refused') {
      // Our key was used with other input: the same record, under another label or other flags.
      const isRepeat = result.code === 'CONFLICT' && write.input.idempotencyKey === undefined
      if (isRepeat) this.#count(write, 'duplicates', undefined)
      else if (result.code === 'ERASED') report.erased++
      else addProblem(report, { at: write.entry.at, problem: result.message })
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

function isReplaceable(version: Version | undefined): version is Version {
  return version !== undefined && version.standing !== 'retracted'
}
