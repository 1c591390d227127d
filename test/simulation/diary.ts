const FIELDS = ['user', 'project']
const WORD = /zqxjv[a-z]{4}kwk/gi

export const ADMIN = { actor: 'operator', role: 'owner', scope: {} }

/** The made-up words of a text. Each is first used in one memory, so it can be searched for. */
export const wordsOf = (text) => text.toLowerCase().match(WORD) ?? []

/** What the store's callers have been told, kept with none of the store's code. */
export class Diary {
  /** Every memory that was ever seen, as it was first seen, with what it `cites` and the scope it is `from`. */
  memories = new Map()
  /** The memories that the store had at the last look, by id. */
  present = new Map()
  erased = new Set()
  /** Those of them that went with their user. A copy that is another user's by then stays. */
  erasedWithUser = new Set()
  /** `{ of, text, scope }`: what a second agent has said too. That takes the place of the first. */
  repeats = []
  /** Words that no file may have any more. */
  gone = new Set()
  /** The names of the access rules and legal holds in force. */
  rules = new Set()
  /** `{ file, ids, readings }` */
  backups = []
  /** `{ knownAt, items, erasures }` */
  readings = []
  /** Calls that must be in the log, and were not yet looked for there. */
  unlogged = []
  checkpoint
  #words = 0

  newWord() {
    const digits = (this.#words++).toString(26).padStart(4, '0')
    const letters = [...digits].map((digit) => String.fromCharCode(97 + Number.parseInt(digit, 26)))
    return `Zqxjv${letters.join('')}kwk`
  }

  /**
   * The ids, and what holds their words in a store with these `stored`: what cites one, what it
   * corrected or was moved from, the turn of a quote, and a moved copy.
   */
  withDerived(ids, { stored = [...this.present.keys()], withUser = this.erasedWithUser } = {}) {
    const found = new Set(ids)
    const all = [...this.memories.values()]
    for (const id of found) {
      const memory = this.memories.get(id)
      for (const other of all) if (other.cites.includes(id)) found.add(other.id)
      if (!stored.includes(id)) continue
      for (const earlier of [memory.movedFrom, !withUser.has(id) && memory.corrects, memory.source])
        if (earlier) found.add(earlier)
      for (const copy of all.filter(({ movedFrom }) => movedFrom === id)) {
        const isOthers = ![undefined, memory.scope.user].includes(copy.scope.user)
        if (stored.includes(copy.id) && !(isOthers && withUser.has(id))) found.add(copy.id)
      }
    }
    return [...found]
  }

  /** Whether a memory is other users' too, and so not for this user's handle to change. */
  isBeyond({ scope: { user } }, id) {
    const memory = this.memories.get(id)
    return Boolean(user && memory && memory.scope.user !== user && memory.from?.user !== user)
  }

  of(user) {
    return [...this.memories.values()]
      .filter(({ scope, from }) => scope.user === user || from?.user === user)
      .map(({ id }) => id)
  }

  noteErased(ids, isOfUser) {
    for (const id of ids) {
      if (isOfUser && !this.erased.has(id)) this.erasedWithUser.add(id)
      this.erased.add(id)
    }
    // A correction keeps the metadata of what it corrects.
    const words = (memories) =>
      memories.flatMap(({ text, metadata }) => wordsOf(`${text} ${metadata?.word}`))
    const all = [...this.memories.values()]
    const kept = new Set(words([...all.filter(({ id }) => !this.erased.has(id)), ...this.repeats]))
    for (const word of words(all)) if (!kept.has(word)) this.gone.add(word)
  }

  /** Whether a recall may give the memory to the caller, whatever its standing. */
  sees({ role, scope }, memory) {
    const isInScope = FIELDS.every((field) =>
      [undefined, scope[field]].includes(memory.scope[field]),
    )
    return isInScope && this.#isCleared(role, memory)
  }

  /** Whether a list or a call by id may. */
  reaches(caller, memory) {
    const isWithin = FIELDS.every((field) =>
      [undefined, memory.scope[field]].includes(caller.scope[field]),
    )
    return this.sees(caller, memory) || (caller.role === 'owner' && isWithin)
  }

  #isCleared(role, memory) {
    if (role === 'owner') return true
    return !memory.private && !(this.rules.has('health') && this.#isOnHealth(memory.id))
  }

  #isOnHealth(id) {
    const cited = this.memories.get(id).cites
    return (
      this.present.get(id)?.tags.includes('health') || cited.some((one) => this.#isOnHealth(one))
    )
  }
}
