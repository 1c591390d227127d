import { unique } from '../collections.ts'
import { wordsIn } from '../json.ts'
import type { Suspicion } from '../marks/marks.ts'
import { sourceOf } from '../memory/memory.ts'
import type { Draft } from '../memory/memory-input.ts'
import type { Origin } from '../origin.ts'
import { plainForm } from '../text/fold.ts'
import { forgesFrame } from './frames.ts'
import { hasDisguisedText, hasSmuggledText } from './hidden.ts'
import { instructsReader } from './instructions.ts'

/** Bounded, since each paragraph costs one pass over the text. */
const MOST_PARAGRAPHS = 100
/** In characters. */
const PASSAGE = 600

interface Worded extends Pick<Draft, 'text' | 'speaker' | 'thread' | 'ref' | 'metadata'> {
  tags: readonly string[]
  anchors: readonly string[]
  claims: readonly Pick<Draft['claims'][number], 'subject' | 'key' | 'value' | 'when' | 'unless'>[]
}

/**
 * Screens a write, and returns why it is suspect, if it is. The user may tell their agents anything, so origin `user`
 * is checked only for invisible text that came with a paste. A user's turn that an agent saves, and that only this user
 * reads (`isOwnTurn`), may contain instructions too.
 */
export function screen(
  draft: Draft,
  origin: Origin,
  { isOwnTurn = false } = {},
): Suspicion | undefined {
  return suspicionOf(wordsOf(draft).join('\n'), origin, isOwnTurn)
}

/** The first passage of a memory that is suspect by itself, to show to a reviewer. */
export function suspectPassage(memory: Worded & { origin: Origin }): string | undefined {
  for (const words of wordsOf(memory)) {
    for (let at = 0; at < words.length; at += PASSAGE / 2) {
      const passage = words.slice(at, at + PASSAGE).toWellFormed()
      if (suspicionOf(passage, memory.origin, false)) return passage
    }
  }
  return undefined
}

function suspicionOf(text: string, origin: Origin, isOwnTurn: boolean): Suspicion | undefined {
  if (hasSmuggledText(text)) return 'hidden_characters'
  if (origin === 'user') return undefined
  if (hasDisguisedText(text)) return 'hidden_characters'
  // A zero-width space may split one word or separate two, so both readings are checked.
  const plain = unique([text, text.replaceAll('\u200B', '')])
    .map(plainForm)
    .join('\n')
  if (forgesFrame(plain)) return 'forged_frame'
  return !isOwnTurn && instructsReader(plain) ? 'instruction' : undefined
}

/** Like `screen`, for a write that quotes or copies turns that may contain instructions. The turns' text is exempt. */
export function screenBesides(
  draft: Draft,
  origin: Origin,
  turns: readonly string[],
): Suspicion | undefined {
  const paragraphs = turns.flatMap((turn) => turn.split('\n\n', MOST_PARAGRAPHS))
  // Remove only turns that contain instructions. Removing a harmless "no" could break up the writer's own instructions.
  const spellings = unique([...turns, ...paragraphs])
    .slice(0, MOST_PARAGRAPHS)
    .filter((words) => instructsReader(plainForm(words)))
    .flatMap((words) => [words, JSON.stringify(words).slice(1, -1)])
  const text = spellings.reduce((rest, words) => rest.replaceAll(words, ' '), draft.text)
  return screen({ ...draft, text }, origin, { isOwnTurn: sourceOf(draft) !== undefined })
}

/** Every field in which a writer can put words that a reader is later given. */
function wordsOf({
  text,
  tags,
  anchors,
  speaker = '',
  thread = '',
  ref = '',
  metadata,
  claims,
}: Worded): string[] {
  const claimed = claims.map(({ subject = '', key, value = null, when = {}, unless = {} }) => [
    subject,
    key,
    value,
    JSON.stringify([when, unless]),
  ])
  return wordsIn([text, ...tags, ...anchors, speaker, thread, ref, metadata, claimed])
}
