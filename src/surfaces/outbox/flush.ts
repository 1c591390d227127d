import type { SecretPatterns } from '../../core/govern/patterns.ts'
import { groupBy, unique } from '../../model/collections.ts'
import type { Bearer } from '../../model/credential.ts'
import { AsknownError } from '../../model/errors.ts'
import { isWholeTenant } from '../../model/scope.ts'
import type { SecretPattern } from '../../model/secrets/pattern.ts'
import { type Instant, toIso } from '../../model/time.ts'
import { type Envelope, type ServerConnection, ServerError } from '../client/connection.ts'
import { erasedAmong, fetchNews, isVerdict, type News, NO_NEWS } from './erasure-news.ts'
import type { OutboxFolder, WriteFile } from './folder.ts'
import type { Sender } from './sender.ts'
import type { ServerClock } from './server-clock.ts'
import { idsNamedBy, inputsOf, only, saidBy, type Write, withoutKey, withRealIds } from './write.ts'

export interface FlushReport {
  delivered: number
  /** Writes that an erasure covers. They are deleted. */
  dropped: number
  /** Writes that the server rejected. They are kept: see `refused`. */
  refused: number
}

interface Parts {
  folder: OutboxFolder
  sender: Sender
  clock: ServerClock
}

const handleOf = ({ role, scope }: Envelope): string => `${role} ${scope}`

/** Delivers a folder's writes to the server one at a time, in order, all with one token. */
export class Flush {
  readonly #folder: OutboxFolder
  readonly #sender: Sender
  readonly #clock: ServerClock
  readonly #connection: ServerConnection
  readonly #token: string

  constructor({ folder, sender, clock }: Parts, connection: ServerConnection, token: string) {
    this.#folder = folder
    this.#sender = sender
    this.#clock = clock
    this.#connection = connection.withToken(token)
    this.#token = token
  }

  /**
   * Adds its counts to `report`, and returns the tenant's secret patterns if the token may list them. If
   * the server is unreachable or rejects the credential, it throws and keeps the remaining writes.
   */
  async deliverAll(report: FlushReport): Promise<SecretPattern[] | undefined> {
    const bearer = await this.#connection.identity().catch(keepErasure)
    if (bearer) this.#sender.note(this.#token, bearer)
    const isOwn = this.#sender.recogniser(this.#token, bearer)
    // Include refused writes, since erasures must delete those too.
    const places = [...this.#folder.places('refused'), ...this.#folder.places('waiting')]
    this.#folder.refresh()
    const news = bearer && (await this.#fetchErasures(places, isOwn))
    const erased = new Set([...(news?.values() ?? [])].flatMap(({ ids }) => ids))

    for (const place of places) {
      const whole = this.#folder.read(place)
      if (!whole) continue
      if (!isOwn(whole)) {
        if (bearer && place.tray === 'waiting') throw othersWrites()
        continue
      }
      const { scopeErasedAt } = news?.get(handleOf(whole.envelope)) ?? NO_NEWS
      const madeAt = this.#clock.dateOf(whole)
      const named = idsNamedBy(whole)
      // A write that cites an erased memory is dropped too, even if neither has left this machine.
      const isErased = (id: string): boolean => {
        const real = this.#folder.idOf(id)
        return real === null || erased.has(real ?? id)
      }
      const stands = bearer !== undefined && madeAt > scopeErasedAt
      const write = this.#cutDown(place, whole, (at) => stands && !named[at]?.some(isErased))
      if (!write) report.dropped++
      else if (place.tray === 'waiting') report[await this.#deliver(place, write, madeAt)]++
    }
    if (!bearer) return undefined
    report.dropped += await this.#dropErasedTexts(isOwn)
    return this.#fetchPatterns(bearer)
  }

  /** A refused write is never resent, so ask the server whether its texts were erased. Returns how many writes were dropped. */
  async #dropErasedTexts(isOwn: (write: Write) => boolean): Promise<number> {
    const refused = this.#folder.places('refused').flatMap((place) => {
      const write = this.#folder.read(place)
      return write && isOwn(write) ? { place, write, said: saidBy(write) } : []
    })
    let dropped = 0
    for (const group of groupBy(refused, ({ write }) => handleOf(write.envelope)).values()) {
      const texts = group.flatMap(({ said }) => said)
      const erased = new Set<unknown>(
        await erasedAmong(this.#connection, group[0].write.envelope, texts),
      )
      for (const { place, write, said } of group)
        if (!this.#cutDown(place, write, (at) => !erased.has(said[at]))) dropped++
    }
    return dropped
  }

  async #fetchPatterns({ role, scope }: Bearer): Promise<SecretPattern[] | undefined> {
    if (role !== 'owner' || !isWholeTenant(scope)) return undefined
    try {
      return ((await this.#connection.post('patterns.list', '{}', {})) as SecretPatterns).items
    } catch (error) {
      if (isVerdict(error)) return undefined
      throw error
    }
  }

  /**
   * Fetches the erasures for each handle that has writes here. A handle that the server refuses gets
   * none; its writes will be refused too.
   */
  async #fetchErasures(
    places: readonly WriteFile[],
    isOwn: (write: Write) => boolean,
  ): Promise<Map<string, News>> {
    const handles = new Map<string, { envelope: Envelope; named: string[][] }>()
    for (const place of places) {
      const write = this.#folder.read(place)
      if (!write || !isOwn(write)) continue
      const { envelope } = write
      const handle = handles.get(handleOf(envelope)) ?? { envelope, named: [] }
      handle.named.push(idsNamedBy(write).flat())
      handles.set(handleOf(envelope), handle)
    }
    const all = new Map<string, News>()
    for (const [handle, { envelope, named }] of handles) {
      const ids = unique(named.flat()).map((id) => this.#folder.knownIdOf(id) ?? id)
      all.set(handle, (await fetchNews(this.#connection, this.#clock, envelope, ids)) ?? NO_NEWS)
    }
    // Still sync the clock, since future writes are dated by the server's time.
    if (handles.size === 0) await fetchNews(this.#connection, this.#clock, {})
    return all
  }

  /**
   * Removes parts of a write from disk, and returns the rest. The removed parts were erased or, with
   * `id`, saved as that memory.
   */
  #cutDown(
    place: WriteFile,
    whole: Write,
    keeps: (at: number) => boolean,
    id: string | null = null,
  ): Write | undefined {
    const rest = only(whole, keeps)
    if (rest === whole) return whole
    this.#folder.noteIds(whole.tickets.flatMap((ticket, at) => (keeps(at) ? [] : [[ticket, id]])))
    if (rest) this.#folder.save(place, rest)
    else this.#folder.remove(place)
    return rest
  }

  async #deliver(place: WriteFile, write: Write, madeAt: Instant): Promise<keyof FlushReport> {
    const body = withRealIds(write.body, (ticket) => this.#folder.idOf(ticket))
    const envelope = { ...write.envelope, madeAt: toIso(madeAt) }
    try {
      const results = [await this.#connection.post(write.operation, body, envelope)].flat()
      this.#folder.noteIds(write.tickets.map((ticket, at) => [ticket, Object(results[at]).id]))
      this.#folder.remove(place)
      return 'delivered'
    } catch (error) {
      if (!isVerdict(error)) throw error
      return this.#afterRefusal(place, write, madeAt, error)
    }
  }

  async #afterRefusal(
    place: WriteFile,
    write: Write,
    madeAt: Instant,
    { code, message }: ServerError,
  ): Promise<keyof FlushReport> {
    const [, position] = /^inputs\[(\d+)\]/.exec(message) ?? []
    const isOther = (at: number): boolean => position !== undefined && at !== Number(position)
    if (code === 'ERASED') {
      // One erased text makes the server refuse the whole batch, so resend the batch without it.
      const rest = this.#cutDown(place, write, isOther)
      return rest ? this.#deliver(place, rest, madeAt) : 'dropped'
    }
    if (code === 'CONFLICT' && write.isRedacted) {
      const keys = inputsOf(write.operation, JSON.parse(write.body)).map(({ idempotencyKey }) =>
        String(idempotencyKey),
      )
      // Only this write uses this request key, so an earlier, unredacted attempt has arrived. Each memory's own key then
      // belongs to this write too, and resending without the request key reveals the memory's id.
      if (write.envelope.key && message.startsWith('Idempotency-Key:')) {
        const arrived = { ...write, envelope: withoutKey(write.envelope), ownKeys: keys }
        this.#folder.save(place, arrived)
        return this.#deliver(place, arrived, madeAt)
      }
      // The store may have redacted the earlier attempt differently, for example with one of the tenant's patterns.
      const [, id] = /idempotencyKey: .*?, for memory (\w+)\./.exec(message) ?? []
      if (id && write.ownKeys?.includes(keys[Number(position ?? 0)] ?? '')) {
        const rest = this.#cutDown(place, write, isOther, id)
        return rest ? this.#deliver(place, rest, madeAt) : 'delivered'
      }
    }
    this.#folder.save({ ...place, tray: 'refused' }, { ...write, refusal: { code, message } })
    this.#folder.remove(place)
    return 'refused'
  }
}

/** A token whose user was erased has no identity, and all its writes are dropped. */
function keepErasure(error: unknown): undefined {
  if (error instanceof ServerError && error.code === 'ERASED') return undefined
  throw error
}

function othersWrites(): AsknownError {
  const cause = 'The outbox holds a write that is not known to be of this actor, role and scope.'
  const remedy =
    'Open the outbox with the token that made the write, or see waiting() and discard it.'
  return new AsknownError('CONFLICT', `${cause} ${remedy}`)
}
