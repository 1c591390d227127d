import { groupBy } from '../collections.ts'
import { proseIn, UNSETTLED } from '../lasting/conclusions.ts'
import { oddsOf } from '../lasting/lasting.ts'
import { ownSentencesIn } from '../lasting/own-words.ts'
import { opening } from '../text/excerpt.ts'
import { estimateTokens } from '../text/tokens.ts'
import type { Instant } from '../time.ts'
import { isSaid, type Said, type Step } from './step.ts'

/** The decisions, corrections and root causes in one part of a conversation, preceded by the request that began it. */
export interface LastingPassage {
  text: string
  at: Instant | undefined
}

interface Message {
  speaker: Said['speaker']
  sentences: string[]
  at: Instant | undefined
  /** Whether files were edited since the user last spoke. */
  followsWork: boolean
}

interface Line {
  message: Message
  text: string
  /** A score. One line with 1 or more is enough for its part of the conversation to be kept. */
  worth: number
}

/** In tokens. A passage fits the prompt hook's output budget, and its request takes only a small share. */
const MOST = { passage: 620, request: 110, sentence: 130 }
const MOST_MESSAGES = 30

/** In characters. A user's message of this length, after files were edited, may start a new task. */
const SHORTEST_REQUEST = 40

const OBJECTS =
  /^(?:no|nope|not|wrong|careful|actually|wait|but|don['’]?t|do not|stop|that['’]?s (?:not|wrong))\b|\bno,/i
const AGREES =
  /^(?:yes|yeah|yep|ok(?:ay)?|right|correct|agreed|exactly|sounds good|do (?:it|that)|(?:let['’]?s )?go (?:with|ahead))\b/i
const PROPOSES =
  /\b(?:I['’]d|I would|I (?:suggest|propose|recommend)|should (?:I|we)|shall I|we could|option)\b/i
const RULES =
  /\b(?:must|only|never|always|exactly|except|unless|instead|rule|ha(?:s|ve) to|at (?:least|most))\b/i
const CONCLUDES =
  /\b(?:root cause|turn(?:s|ed) out|caused by|the (?:real |actual |underlying )?(?:problem|issue|bug|cause|culprit|reason) (?:is|was)|(?:fail|crash|hang|happen|br(?:eak|oke)|flak)\w* (?:\w+ ){0,3}because|only works|decided|supersed\w+)\b|^(?:settled|decision|agreed|understood|got it|to summari[sz]e|so the rule)\b\W+(?:\S+ ){5}/i

/**
 * One passage for each part of the conversation that has a decision, a correction or a root cause. The sentences in
 * `without` are never included.
 */
export function passagesOf(
  steps: readonly Step[],
  without: readonly string[] = [],
): LastingPassage[] {
  const messages = messagesOf(steps).map((message) => ({
    ...message,
    sentences: message.sentences.filter((one) => !without.some((text) => text.includes(one))),
  }))
  return stretchesOf(messages).flatMap((stretch) => passageOf(stretch) ?? [])
}

function messagesOf(steps: readonly Step[]): Message[] {
  const messages: Message[] = []
  let followsWork = false
  for (const step of steps) {
    followsWork ||= 'edited' in step
    if (!isSaid(step)) continue
    const { speaker, text, at } = step
    const own = () =>
      ownSentencesIn(text, { withIntroductions: true }).filter(({ isDoubtful }) => !isDoubtful)
    const sentences = speaker === 'user' ? own().map((one) => one.text) : proseIn(text)
    const last = messages.at(-1)
    if (speaker === 'assistant' && last?.speaker === speaker) last.sentences.push(...sentences)
    else messages.push({ speaker, sentences, at, followsWork })
    if (speaker === 'user') followsWork = false
  }
  return messages
}

function stretchesOf(messages: readonly Message[]): Message[][] {
  const stretches: Message[][] = []
  for (const message of messages) {
    const last = stretches.at(-1)
    const text = message.sentences.join(' ')
    const isNewTask = message.followsWork && text.length >= SHORTEST_REQUEST && !OBJECTS.test(text)
    if (!last || (message.speaker === 'user' && (isNewTask || last.length >= MOST_MESSAGES)))
      stretches.push([message])
    else last.push(message)
  }
  return stretches
}

function passageOf(stretch: readonly Message[]): LastingPassage | undefined {
  const lines = stretch.flatMap((message, at) => linesOf(message, stretch[at - 1], stretch[at + 1]))
  const last = lines.findLast(({ worth }) => worth >= 1)
  if (!last) return undefined

  const kept = new Set<Line>()
  let left = MOST.passage
  const keep = (some: readonly Line[], most: number): void => {
    const floor = Math.max(0, left - most)
    for (const line of some) {
      const cost = estimateTokens(line.text) + 2
      if (kept.has(line) || left - cost < floor) continue
      kept.add(line)
      left -= cost
    }
  }
  keep(
    lines.filter(({ message }) => message === stretch[0]),
    MOST.request,
  )
  // On a tie, the later line wins.
  keep(
    lines
      .filter(({ worth }) => worth > 0)
      .reverse()
      .sort((a, b) => b.worth - a.worth),
    MOST.passage,
  )

  const byMessage = groupBy(
    lines.filter((line) => kept.has(line)),
    ({ message }) => message,
  )
  const spelled = [...byMessage].map(
    ([{ speaker }, own]) =>
      `${speaker === 'user' ? 'User' : 'Agent'}: ${own.map(({ text }) => text).join(' ')}`,
  )
  return { text: spelled.join('\n').toWellFormed().replaceAll('\0', ' '), at: last.message.at }
}

function linesOf(
  message: Message,
  before: Message | undefined,
  after: Message | undefined,
): Line[] {
  const worths =
    message.speaker === 'user' ? worthsOfUser(message, before) : worthsOfAgent(message, after)
  return message.sentences.map((text, at) => ({
    message,
    text: opening(text, MOST.sentence),
    worth: worths[at] ?? 0,
  }))
}

/** Scores a user's sentences. If one decides something, the rest of the message is kept as its context. */
function worthsOfUser({ sentences }: Message, before: Message | undefined): number[] {
  const [first = ''] = sentences
  const answers =
    before !== undefined && (OBJECTS.test(first) || (AGREES.test(first) && isAsking(before)))
  const worths = sentences.map((text) => {
    if (text.endsWith('?')) return 0
    const { lasts } = oddsOf(text)
    const isLong = text.length >= SHORTEST_REQUEST
    return (
      1.2 * lasts +
      (RULES.test(text) ? 0.45 : 0) +
      (answers && isLong ? 0.55 : 0) +
      (before && /\d/.test(text) ? 0.15 : 0)
    )
  })
  const chooses =
    before !== undefined && AGREES.test(first) && PROPOSES.test(before.sentences.join(' '))
  if (chooses) worths[0] = Math.max(worths[0] ?? 0, 0.9)
  const best = Math.max(...worths)
  return worths.map((worth) => (best >= 0.9 ? Math.max(worth, 0.4) : 0))
}

/** Scores an agent's sentences. A sentence that the user answers is kept, and an accepted proposal is a decision. */
function worthsOfAgent({ sentences }: Message, after: Message | undefined): number[] {
  const reply = after?.sentences[0] ?? ''
  const concludes = (text = ''): boolean => CONCLUDES.test(text) && !UNSETTLED.test(text)
  return sentences.map((text, at) => {
    if (concludes(text)) return 1.2
    if (AGREES.test(reply) && PROPOSES.test(text))
      return /\b(?:because|instead|rather|since|option)\b/i.test(text) ? 1 : 0.5
    if (concludes(sentences[at - 1])) return 0.6
    return at === sentences.length - 1 && (OBJECTS.test(reply) || text.endsWith('?')) && after
      ? 0.3
      : 0
  })
}

function isAsking({ sentences }: Message): boolean {
  return sentences.some((text) => text.endsWith('?') || PROPOSES.test(text))
}
