import { setTimeout as sleep } from 'node:timers/promises'
import { unique } from '../../model/collections.ts'
import type { ExtractedClaim, KnownKey, Turn } from '../../model/extraction/extractor.ts'
import { type Findings, vet } from '../../model/extraction/findings.ts'
import { LIMITS } from '../../model/limits.ts'
import { estimateTokens } from '../../model/text/tokens.ts'
import { toLocalIso } from '../../model/zone.ts'
import { Meter } from '../budget/metered.ts'
import type { Call } from '../gate/call.ts'
import { ModelFailure } from '../models/failure.ts'
import type { ExtractCall, TurnReader } from '../models/model.ts'
import { factsFor } from './known-facts.ts'
import { earlierTurns, isOwn, keysFor, loadSources, replyAmong, type Source } from './sources.ts'

/** The attempts in one round, and the first pause of their exponential backoff, in milliseconds. */
const TRIES = 3
const FIRST_PAUSE = 250

/** A provider that asks for a longer wait ends the round. */
const LONGEST_PAUSE = 20_000

/** How many earlier turns a model is shown, and how many characters from the end of each. */
const CONTEXT = { turns: 6, characters: 500 }

/** The outcome for a turn: `later` if the budget is used up, `gone` if the turn may no longer be read. */
export type Reading = Findings | ModelFailure | 'later' | 'gone'

/** The input of one model call. */
interface Assignment extends Pick<ExtractCall, 'keys' | 'earlier' | 'facts'> {
  sources: [Source, ...Source[]]
  turns: Turn[]
  /** The ids of all the memories that the call reveals to the model. */
  sent: string[]
}

const endOf = (text: string): string => text.slice(-CONTEXT.characters).toWellFormed()

export function turnOf(source: Source): Turn {
  const { text, speaker, observedAt, utcOffset } = source.memory
  return {
    text: text.slice(0, LIMITS.extractedCharacters).toWellFormed(),
    speaker: isOwn(source) ? 'user' : (speaker ?? 'assistant'),
    observedAt: toLocalIso(observedAt, utcOffset),
  }
}

function vetted(answer: unknown, source: Source): Findings | string {
  const { subject, memory } = source
  return vet(answer, {
    text: turnOf(source).text,
    isOwn: isOwn(source),
    isNote: memory.kind !== 'turn',
    subject,
    saidAt: memory.observedAt,
    utcOffset: memory.utcOffset,
  })
}

async function builtIn(source: Source, keys: readonly KnownKey[]): Promise<ExtractedClaim[]> {
  const { claimsIn } = await import('../../model/extraction/builtin/statements.ts')
  return claimsIn(turnOf(source), keys)
}

export async function readPlainly(source: Source, keys: readonly KnownKey[]): Promise<Findings> {
  const claims = await builtIn(source, keys)
  const findings = vetted(claims, source)
  return typeof findings === 'string' ? { findings: [], dropped: claims.length } : findings
}

/** One round of attempts for some turns of a thread. Each attempt reloads the turns, so no erased text is sent. */
export async function readByModel(
  call: Call,
  reader: TurnReader,
  ids: readonly string[],
  signal: AbortSignal,
): Promise<Map<string, Reading>> {
  const all = (reading: Reading): Map<string, Reading> => new Map(ids.map((id) => [id, reading]))
  for (let tries = 1; ; tries++) {
    const assignment = await assignmentOf(call, ids)
    if (!assignment) return all('gone')
    try {
      const answers = await ask(call, reader, assignment, signal)
      if (!answers) return all('later')
      const readings = all('gone')
      for (const [at, source] of assignment.sources.entries()) {
        const findings = vetted(answers[at], source)
        if (typeof findings === 'string') throw new ModelFailure('INVALID_INPUT', findings, 0)
        readings.set(source.memory.id, findings)
      }
      return readings
    } catch (error) {
      if (!(error instanceof ModelFailure)) throw error
      const pause = error.retryAfter ?? FIRST_PAUSE * 2 ** (tries - 1)
      if (tries === TRIES || pause > LONGEST_PAUSE) return all(error)
      await sleep(pause, undefined, { signal })
    }
  }
}

async function ask(
  call: Call,
  reader: TurnReader,
  { sources, turns, sent, ...known }: Assignment,
  signal: AbortSignal,
): Promise<unknown[] | undefined> {
  const made = await new Meter(call.runtime, call.caller.tenant).call(
    async (metered) => {
      if (!reader.local) await call.announce(sent)
      return reader.read(turns, {
        ...metered,
        ...known,
        builtIn: () => builtIn(sources[0], known.keys),
      })
    },
    {
      tokens: estimateTokens([...known.earlier, ...turns].map(({ text }) => text).join('\n')),
      isFree: reader.local,
      signal,
    },
  )
  return made?.answer
}

function assignmentOf(call: Call, ids: readonly string[]): Promise<Assignment | undefined> {
  return call.read(async (tables, now) => {
    const found = await loadSources(call, tables, ids)
    const [first, ...others] = ids.flatMap((id) => found.get(id) ?? [])
    if (!first) return undefined
    const earlier =
      (await earlierTurns(call, tables, [first], CONTEXT.turns)).get(first.memory.id) ?? []
    const before = await earlierTurns(call, tables, others, 1)
    const replies = [
      replyAmong(earlier),
      ...others.map(({ memory }) => replyAmong(before.get(memory.id))),
    ]
    const { facts, evidence } = await factsFor(call, tables, first, now)
    const sources: Assignment['sources'] = [first, ...others]
    return {
      sources,
      turns: sources.map((source, at) => ({
        ...turnOf(source),
        ...(replies[at] && { after: endOf(replies[at].text) }),
      })),
      earlier: earlier.map((source) => ({ ...turnOf(source), text: endOf(source.memory.text) })),
      facts,
      keys: await keysFor(call, tables, first, now),
      sent: unique([
        ...[...sources, ...earlier].map(({ memory }) => memory.id),
        ...replies.flatMap((reply) => reply?.id ?? []),
        ...evidence,
      ]),
    }
  })
}
