/**
 * A slow and obvious model of facts and standing. It shares no code with the product: it keeps a
 * list of memories, and works each answer out from nothing.
 */

const ORIGINS = ['user', 'tool', 'agent', 'external']
const NEVER = Infinity
const REVIEW_PERIOD = 90 * 86_400_000

const sees = (reader, scope) => Object.entries(scope).every(([name, is]) => reader[name] === is)
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b)
const isBefore = (a, b) => a.start < b.start || (a.start === b.start && a.commit < b.commit)
const lineOf = (claim) =>
  claim.lostLine ?? JSON.stringify([claim.memory.scope, claim.when, claim.unless])
const greatest = (items, measure) =>
  items.filter((a) => items.every((b) => measure(a) >= measure(b)))

export class Model {
  memories = []
  manyValued = ['languages']

  add(id, scope, input, now, corrected) {
    const { origin, validFrom, validUntil = corrected?.until ?? NEVER, claims } = input
    const memory = {
      id,
      scope: this.byId(input.replaces)?.scope ?? scope,
      corrected,
      origin,
      recordedAt: now,
      private: input.private ?? (corrected ?? this.byId(input.replaces))?.private ?? false,
      start: validFrom ?? corrected?.start ?? now,
      until: validUntil,
      replaces:
        input.replaces ??
        (this.byId(corrected?.replaces)?.erased ? undefined : corrected?.replaces),
      admittedAt: origin === 'external' && claims.length > 0 ? NEVER : now,
      voidedAt: NEVER,
      withdrawnAt: NEVER,
      erased: false,
    }
    // Comparing with `undefined` is always false, so a dated claim ties with any other.
    const inherited = corrected?.claims.find(({ commit }) => commit)?.commit
    const commit =
      validFrom !== undefined ? undefined : corrected ? inherited : this.memories.length + 1
    memory.claims = claims.map((claim) => ({ ...claim, memory, start: memory.start, commit }))
    this.memories.push(memory)
    if (corrected) this.retract(corrected, 'voidedAt', now)
  }

  /** A replacement that still waits is dropped when either side is retracted or erased. */
  dropProposals(memory) {
    for (const other of this.memories) {
      const isInvolved = other === memory || other.replaces === memory.id
      if (isInvolved && other.admittedAt === NEVER) other.replaces = undefined
    }
  }

  retract(memory, field, now) {
    memory[field] = Math.min(memory[field], now)
    this.dropProposals(memory)
  }

  /** A correction takes the versions before it. A condition or a member goes with its last claim. */
  erase(memory) {
    if (memory.corrected && !memory.corrected.erased) this.erase(memory.corrected)
    memory.erased = true
    this.dropProposals(memory)
    const claims = this.memories.flatMap((one) => one.claims)
    const isSpelled = (claim, test) =>
      claims.some((other) => !other.memory.erased && other.key === claim.key && test(other))
    const lostLines = claims.filter(
      (claim) =>
        (claim.when ?? claim.unless) &&
        !isSpelled(claim, (other) => lineOf(other) === lineOf(claim)),
    )
    for (const claim of lostLines) {
      claim.lostLine = `${lineOf(claim)} until ${memory.id}`
      claim.when = claim.unless = undefined
    }
    for (const claim of claims) {
      if (claim.value && !isSpelled(claim, ({ value }) => value === claim.value))
        claim.value = 'lost'
    }
  }

  byId(id) {
    return this.memories.find((memory) => memory.id === id)
  }

  replacedFrom({ id }, k) {
    const replacements = this.memories.filter(
      (other) => other.replaces === id && other.admittedAt <= k && other.voidedAt > k,
    )
    return Math.min(...replacements.map(({ start }) => start))
  }

  /** The claims on a key that count, each with its end and whether it is blank. */
  known(key, reader, k, includePrivate) {
    return this.memories
      .filter(
        (memory) => sees(reader, memory.scope) && memory.admittedAt <= k && memory.voidedAt > k,
      )
      .flatMap((memory) => memory.claims)
      .filter((claim) => claim.key === key && claim.start <= this.replacedFrom(claim.memory, k))
      .map((claim) => {
        const { erased, withdrawnAt, until, origin } = claim.memory
        const isHidden = claim.memory.private && !includePrivate
        return {
          ...claim,
          origin,
          end: Math.min(until, this.replacedFrom(claim.memory, k)),
          blank: claim.op === 'end' || erased || withdrawnAt <= k || isHidden,
        }
      })
  }

  /** true, false, or the attributes that are missing. */
  applies(claim, context) {
    const test = (condition) =>
      Object.entries(condition).map(([name, is]) => (name in context ? context[name] === is : name))
    const [when] = claim.when ? test(claim.when) : [true]
    const [unless] = claim.unless ? test(claim.unless) : [false]
    if (when === false || unless === true) return false
    const missing = [when, unless].filter((result) => typeof result === 'string')
    return missing.length > 0 ? missing : true
  }

  /** The claims that win among these, or none. */
  winners(claims, v) {
    const closings = []
    for (const origin of ORIGINS) {
      const own = claims.filter(
        (claim) => claim.origin === origin && !closings.some((closing) => isBefore(claim, closing)),
      )
      const answers = []
      for (const line of new Set(own.map(lineOf))) {
        const front = frontOf(
          own.filter((claim) => lineOf(claim) === line),
          v,
        )
        const standing = front.filter(({ blank, end }) => !blank && v < end)
        if (standing.length > 0) answers.push(standing)
        else
          closings.push(...front.map((c) => (c.end <= v && c.start < c.end ? { start: c.end } : c)))
      }
      const weight = (answer) =>
        100 * Object.keys(answer[0].memory.scope).length +
        10 * Boolean(answer[0].when ?? answer[0].unless) +
        Math.max(...answer.map(({ priority }) => priority))
      if (answers.length > 0) return greatest(answers, weight).flat()
    }
    return []
  }

  fact(key, reader, { v, k, context, includePrivate }) {
    const claims = this.known(key, reader, k, includePrivate).filter((c) =>
      this.applies(c, context),
    )
    const many = this.manyValued.includes(key)
    const members = [...new Set(claims.flatMap(({ value }) => value ?? []))]
    const groups = many
      ? members.map((member) => claims.filter(({ value }) => (value ?? member) === member))
      : [claims]
    const winners = groups.flatMap((group) => this.winners(group, v))
    const values = [...new Set(winners.map(({ value }) => value))].sort()
    const evidence = [...new Set(winners.map(({ memory }) => memory.id))].sort()
    if (winners.length === 0) return { status: 'unknown', evidence }
    if (winners.some((claim) => this.applies(claim, context) !== true))
      return { status: 'context_unknown', evidence }
    if (!many && values.length > 1) return { status: 'contested', evidence }
    const origin = ORIGINS.findLast((one) => winners.some((claim) => claim.origin === one))
    return { status: 'known', value: many ? values : values[0], origin, evidence }
  }

  standing(memory, { v, k }) {
    if (Math.min(memory.voidedAt, memory.withdrawnAt) <= k) return 'retracted'
    if (memory.admittedAt > k) return k < memory.recordedAt + REVIEW_PERIOD ? 'pending' : 'archived'
    if (Math.min(memory.until, this.replacedFrom(memory, k)) <= v) return 'superseded'
    const rivals = (claim) =>
      this.known(claim.key, memory.scope, k, true).filter(
        ({ start, value }) =>
          start <= v &&
          (!this.manyValued.includes(claim.key) || [undefined, claim.value].includes(value)),
      )
    const isFollowed = (claim) => rivals(claim).some((other) => follows(other, claim, v))
    if (memory.claims.length > 0 && memory.claims.every(isFollowed)) return 'superseded'
    const isTied = (claim) => {
      const line = rivals(claim).filter(
        (other) =>
          lineOf(other) === lineOf(claim) &&
          other.origin === memory.origin &&
          (other.op === 'override') === (claim.op === 'override'),
      )
      const standing = frontOf(line, v).filter(({ blank, end }) => !blank && v < end)
      return (
        standing.some((own) => own.memory === memory && own.value === claim.value) &&
        standing.some((o) => o.value !== claim.value && (memory.private || !o.memory.private))
      )
    }
    return memory.claims.some(isTied) ? 'contested' : 'current'
  }
}

function frontOf(claims, v) {
  const begun = claims.filter(({ start }) => start <= v)
  const overrides = begun.filter(({ op, end }) => op === 'override' && v < end)
  const contenders = overrides.length > 0 ? overrides : begun.filter(({ op }) => op !== 'override')
  return contenders.filter((claim) => !contenders.some((other) => isBefore(claim, other)))
}

function follows(other, claim, v) {
  const lead = ORIGINS.indexOf(claim.memory.origin) - ORIGINS.indexOf(other.origin)
  const conditions = ({ when, unless }) => [when, unless]
  const covers = same(conditions(other), conditions(claim)) || !(other.when ?? other.unless)
  if (!isBefore(claim, other) || lead < 0) return false
  if (!(lead === 0 ? lineOf(other) === lineOf(claim) : covers)) return false
  if (other.op === 'override') return claim.op === 'override' && v < other.end
  return claim.op !== 'override' || lead > 0
}
