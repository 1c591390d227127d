import type { Memory } from '../memory/memory.ts'

/** In characters. A small model's vector of a longer text says little about any part of it. */
const LONGEST_PASSAGE = 600
const SHORTEST_PASSAGE = 40

/** A note up to this length is about one thing, and is found best as a whole. */
const WHOLE_NOTE = 400

/** A longer text has longer passages, so that it has about this many. */
const USUAL_PASSAGES = 8
const MOST_PASSAGES = 64

/** Only the opening of an assistant's turn is embedded: it is long, seldom sought, and starts with its subject. */
const ASSISTANTS_OPENING = 240

const SENTENCE_END = /(?<=[.!?])\s+|(?<=[。！？])|\n+/

/** The texts that are embedded for a memory: its opening, and its sentences in small groups. */
export function passagesOf({
  text,
  kind,
  origin,
  speaker,
}: Pick<Memory, 'text' | 'kind' | 'origin' | 'speaker'>): string[] {
  const passages =
    kind === 'turn' && origin === 'agent'
      ? [text.slice(0, ASSISTANTS_OPENING)]
      : [
          text.slice(0, LONGEST_PASSAGE),
          ...(kind === 'turn' || text.length > WHOLE_NOTE ? groupsOf(text) : []),
        ]
  return [...new Set(passages.map((passage) => passage.trim().toWellFormed()))]
    .slice(0, MOST_PASSAGES)
    .map((passage) => spokenBy(speaker, passage))
}

export function spokenBy(speaker: string | undefined, text: string): string {
  return speaker === undefined ? text : `${speaker}: ${text}`
}

function groupsOf(text: string): string[] {
  const enough = Math.max(SHORTEST_PASSAGE, text.length / USUAL_PASSAGES)
  const pieces = text
    .slice(0, MOST_PASSAGES * LONGEST_PASSAGE)
    .split(SENTENCE_END)
    .flatMap((sentence) => sentence.match(new RegExp(`\\S.{0,${LONGEST_PASSAGE - 1}}`, 'gs')) ?? [])
  const groups: string[] = []
  for (const piece of pieces) {
    const last = groups.at(-1)
    const isScrap = piece === pieces.at(-1) && piece.length < SHORTEST_PASSAGE / 2
    const joins = last && (last.length < enough || isScrap)
    if (joins && last.length + piece.length < LONGEST_PASSAGE)
      groups.splice(-1, 1, `${last} ${piece}`)
    else groups.push(piece)
  }
  return groups
}
