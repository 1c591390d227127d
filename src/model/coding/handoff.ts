import { unique } from '../collections.ts'
import { proseIn } from '../lasting/conclusions.ts'
import { lastingIn } from '../lasting/lasting.ts'
import { isOffTheRecord } from '../lasting/own-words.ts'
import { redactText } from '../secrets/redaction.ts'
import { opening } from '../text/excerpt.ts'
import { estimateTokens } from '../text/tokens.ts'
import { isSaid, type Step } from './step.ts'

/** The label of each line of a handoff. */
const LABELS = {
  task: 'Task',
  request: 'Last request',
  closing: 'The agent closed with',
  todo: 'Still to do',
  files: 'Files touched',
} as const
type Part = keyof typeof LABELS

export type Handoff = Partial<Record<Part, string | undefined>>

/** In tokens. */
const MOST = { task: 90, request: 60, closing: 200, todo: 120, files: 100 }

/** A shorter message, such as "yes, go on", names no task. */
const SHORTEST_REQUEST = 12

/** In tokens. */
const READ_OF_REQUEST = 500

/** Summarises where a conversation stands. A part that the steps do not provide is left out. */
export function handoffOf(steps: readonly Step[]): Handoff {
  const said = steps.filter(isSaid)
  const requests = said.filter(({ speaker }) => speaker === 'user')
  const [first, last] = [requests, requests.toReversed()].map(firstRequestAmong)
  const answer = said.at(-1)
  const files = unique(steps.flatMap((step) => ('edited' in step ? step.edited : [])).reverse())
  const parts: Record<Part, string | undefined> = {
    task: first,
    request: last === first ? undefined : last,
    closing: answer?.speaker === 'assistant' ? closingOf(answer.text) : undefined,
    todo: openTodosOf(steps).join('; '),
    files: files.join(', '),
  }
  return Object.fromEntries(
    partsOf(parts).map(([part, text]) => [
      part,
      opening(oneLine(redactText(text, [])), MOST[part]),
    ]),
  )
}

export function spellHandoff(handoff: Handoff, branch: string | undefined): string {
  const lines = partsOf(handoff).map(([part, text]) => `${LABELS[part]}: ${text}`)
  return [
    `Where the last conversation${branch ? ` on the branch ${branch}` : ''} stopped.`,
    ...lines,
  ].join('\n')
}

export function readHandoff(text: string): Handoff {
  const lines = text.split('\n')
  return Object.fromEntries(
    Object.entries(LABELS).flatMap(([part, label]) =>
      lines.flatMap((line) =>
        line.startsWith(`${label}: `) ? [[part, line.slice(label.length + 2)]] : [],
      ),
    ),
  )
}

export function partsOf(handoff: Handoff): [Part, string][] {
  return (Object.keys(LABELS) as Part[]).flatMap((part) =>
    handoff[part] ? [[part, handoff[part]]] : [],
  )
}

/**
 * The first request, without the sentences that are saved as memories of their own. Otherwise the handoff would keep
 * them after the user retracts them.
 */
function firstRequestAmong(messages: readonly { text: string }[]): string | undefined {
  for (const message of messages) {
    const text = redactText(message.text, [])
    const kept = lastingIn(text).filter(({ isSure }) => isSure)
    const request = proseIn(opening(text, READ_OF_REQUEST))
      .filter((sentence) => !kept.some((one) => one.text.includes(sentence)))
      .join(' ')
    if (request.length >= SHORTEST_REQUEST && !isOffTheRecord(text)) return request
  }
  return undefined
}

/** Keeps the start of a long answer, which says what was done, and the end, which says what is left. */
function closingOf(answer: string): string {
  const sentences = proseIn(redactText(answer, []))
  const end: string[] = []
  while (
    sentences.length > 0 &&
    estimateTokens([...sentences.slice(-1), ...end].join(' ')) < MOST.closing / 2
  )
    end.unshift(...sentences.splice(-1))
  const room = MOST.closing - estimateTokens(end.join(' ')) - 2
  return [opening(sentences.join(' '), room), ...end].join(' ')
}

function openTodosOf(steps: readonly Step[]): string[] {
  const list = new Map<string, { text: string | undefined; isOpen: boolean }>()
  for (const step of steps) {
    if (!('todos' in step)) continue
    if (step.isWholeList) list.clear()
    for (const { id = String(list.size + 1), text = list.get(id)?.text, isOpen } of step.todos)
      list.set(id, { text, isOpen })
  }
  return [...list.values()].flatMap(({ text, isOpen }) => (isOpen && text) || [])
}

function oneLine(text: string): string {
  return text
    .replace(/[\s\0]+/g, ' ')
    .trim()
    .toWellFormed()
}
