import { expect, vi } from 'vitest'
import { pickFrom, randomFrom } from '../../bench/random.ts'
import { HAS_UTIL_LINUX } from '../support/platform.ts'
import { CALLS, crowdOf } from './calls.ts'
import { ADMIN, Diary } from './diary.ts'
import { checkCrowd, checkEffects } from './effects.ts'
import { Machine } from './machine.ts'

const HOUR = 3_600_000
const JUMPS = [0, 0, 1, 1000, 1000, HOUR, HOUR, 30 * HOUR, -1000, -50 * HOUR]
const ACTORS = [
  ...Array(3).fill({ actor: 'app', role: 'owner' }),
  ...Array(2).fill({ actor: 'claude', role: 'agent' }),
  ...Array(2).fill({ actor: 'codex', role: 'agent' }),
  { actor: 'viewer', role: 'reader' },
  { actor: 'inspector', role: 'auditor' },
]

/** A store, its callers, a clock and a die. The seed decides all but the ids. */
export class World {
  machine = new Machine()
  diary = new Diary()
  users = [this.diary.newWord(), this.diary.newWord()]
  now = Date.parse('2100-01-01')
  /** What was done, for a failure's message. */
  story = []
  /** How often each call succeeded, and each fault struck. */
  tally = {}
  /** What the clock showed at each step, and whether it has ever been a year ahead. */
  times = []
  hasSlipped = false
  hasRotated = false
  lastRecall
  #random

  constructor(seed) {
    this.#random = randomFrom(seed)
  }

  pick = (all) => pickFrom(all, this.#random)
  chance = (share) => this.#random() < share

  someCaller = () => {
    const [user, project] = [this.pick(this.users), 'shop']
    return { ...this.pick(ACTORS), scope: this.pick([{ user }, { user, project }, { project }]) }
  }

  /** Mostly one that the caller can name, and otherwise any that there ever was. */
  someId = (caller = ADMIN) => {
    const { present, memories } = this.diary
    const near = [...present.values()].filter((memory) => this.diary.reaches(caller, memory))
    const among = near.length > 0 && this.chance(0.9) ? near.slice(-12) : [...memories.values()]
    return this.pick(among)?.id ?? 'm000000000000000'
  }

  /** A call with no fault, which may be refused. */
  attempt(caller, name, args, more = {}) {
    return this.machine.send(this.pick([0, 1]), { caller, name, args, now: this.now, ...more })
  }

  /** A call with no fault, which must succeed. */
  async ask(caller, name, ...args) {
    const { result, error, died } = await this.attempt(caller, name, args)
    expect(error ?? died, `${name} must be answered`).toBeUndefined()
    return result
  }

  /** A few calls, so that one meets what a fault has left of another. */
  async step() {
    this.now += this.pick(JUMPS)
    this.times.push(this.now)
    if (this.chance(0.04)) return this.#rollBack()
    await this.look()
    if (this.chance(0.15)) return this.#crowd()
    for (let left = this.pick([1, 2, 3, 4]); left > 0; left--) {
      const call = this.#someCall()
      if (call.now) this.hasSlipped = true
      if (call.needsRestart) this.hasRotated = true
      const answer = await this.#make(call, this.#someFault())
      // A change to the ledger holds for good once it is acknowledged, so its caller tries until then.
      const isOpen = answer.died || answer.error?.code === 'UNAVAILABLE'
      if (isOpen && (call.erases || call.restores)) await this.#make(call)
      if (call.now) await this.ask(ADMIN, 'upkeep')
      if (call.needsRestart) await this.machine.close(this.now)
    }
  }

  /** Reads every memory of the tenant, oldest first. */
  async look() {
    const { items } = await this.ask(ADMIN, 'list', { limit: 1000 })
    this.diary.present = new Map(items.reverse().map((item) => [item.id, item]))
  }

  async #make(call, fault) {
    const { caller, name, args, isIdle, isRepeat, now = this.now } = call
    const trust = (isIdle || isRepeat) && (await this.ask(ADMIN, 'actors.list'))
    const answer = await this.attempt(caller, name, args, { fault, now })
    const outcome = answer.died ? 'died' : (answer.error?.code ?? 'ok')
    const struck = answer.struck ? `${fault?.kind} at ${fault?.after}` : ''
    const id = answer.result?.id ?? answer.error?.message ?? ''
    this.#tell(name, JSON.stringify([caller, ...args]), struck, outcome, id)
    this.#count(outcome === 'ok' && name, answer.struck && fault?.kind)
    if (name === 'recall' && answer.result) this.lastRecall = { caller, bundle: answer.result }
    await checkEffects(this, call, answer, { fault, trust })
    return answer
  }

  /** Many callers in one process, and often a fault in the commit that they share. */
  async #crowd() {
    const calls = crowdOf(this)
    const fault = this.#someFault(0.7, [0, 1, 2, 3, 4])
    const crowd = calls.map(({ caller, name, args }) => ({ caller, name, args }))
    const { answers } = this.machine
    answers.clear()
    const answer = await this.attempt(undefined, 'crowd', [], { crowd, fault })
    // The answers come by another pipe than the end of them all.
    if (answer.result) await vi.waitFor(() => expect(answers.size).toBe(calls.length), 60_000)
    this.#tell(
      'crowd',
      JSON.stringify([crowd, [...answers]]),
      answer.struck && `${fault?.kind} at ${fault?.after}`,
    )
    this.#count('crowd', answer.died && 'killed in a crowd')
    await checkCrowd(this, calls, answer, fault)
  }

  /** Takes a copy of the memories, or puts an old one back behind the store's back. The log stays. */
  async #rollBack() {
    const { diary, machine } = this
    const saved = this.chance(0.6) && this.pick(diary.backups.filter(({ putBack }) => putBack))
    this.#tell(saved ? `roll back to ${diary.backups.indexOf(saved)}` : 'take a copy')
    this.#count(saved && 'roll back')
    await this.look()
    // A later copy may have a signing key that is lost from now on. It would rightly refuse what the next key signs.
    if (saved && this.hasRotated)
      diary.backups = diary.backups.filter(
        (one, at, all) => !one.putBack || at <= all.indexOf(saved),
      )
    await saved?.putBack?.(this.now)
    const call = saved ? { restores: saved } : { saves: { putBack: await machine.copy(this.now) } }
    await checkEffects(this, call, { result: {} })
    if (saved) await this.ask(undefined, 'restore')
  }

  #someCall() {
    let mark = this.#random() * CALLS.reduce((sum, [weight]) => sum + weight, 0)
    const [, make] = CALLS.find(([weight]) => {
      mark -= weight
      return mark < 0
    })
    return make(this) ?? this.#someCall()
  }

  #someFault(share = 0.3, moments = [0, 0, 0, 1, 1, 2, 3, 4, 5, 6, 8, 11, 15, 22]) {
    if (!this.chance(share)) return
    const kinds = ['kill', 'brokenLog', 'brokenLog']
    if (!this.machine.isOnFiles) kinds.push('fullDisk', 'fullDisk')
    else if (HAS_UTIL_LINUX) kinds.push('fullDisk', 'fullDisk', 'powerCut')
    return { kind: this.pick(kinds), after: this.pick(moments) }
  }

  #tell(...parts) {
    this.story.push([new Date(this.now).toISOString(), ...parts].filter(Boolean).join(' '))
  }

  #count(...names) {
    for (const name of names.filter(Boolean)) this.tally[name] = (this.tally[name] ?? 0) + 1
  }
}
