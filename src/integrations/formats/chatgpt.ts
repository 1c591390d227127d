import { hash } from 'node:crypto'
import { parseJson } from '../../model/text/json-text.ts'
import { conversationsIn } from './chat-archive.ts'
import { Fields, invalid } from './fields.ts'
import { type Position, type Reader, recordsOf, type SourceRecord } from './source.ts'
import { speakerOf, textsOf, turnOf } from './turn.ts'

/** Markup that ChatGPT renders as a link, a card or a picture: a type and its arguments. */
const WIDGET = /( ?)\uE200([^\uE200\uE201]*)\uE201/g
const CITATION = / ?【[^【】†]{1,40}†[^【】]{0,200}】/g
const STRAY_MARK = /[\uE200-\uE206]/g

export const readChatGpt: Reader = (file) =>
  recordsOf(conversationsIn(file), (value, at) => turnsOf(new Fields(value), at))

async function* turnsOf(conversation: Fields, at: Position): AsyncGenerator<SourceRecord> {
  const branch = shownBranch(conversation)
  const title = conversation.text('title')
  let time = await conversation.time('create_time')
  const thread =
    conversation.text('conversation_id') ??
    conversation.text('id') ??
    hash('sha256', `${title} ${time}`).slice(0, 16)

  yield* recordsOf(
    branch.map((value) => ({ at: `${at}, message ${value.id}`, value })),
    async function* ({ id, message }, at) {
      const speaker = speakerOf(message.object('author').word('role'))
      if (!speaker || !isShown(message)) return
      time = (await message.time('create_time')) ?? time
      const parts = textsOf(message.object('content').list('parts'))
      const texts = parts.map(withoutMarks)
      const input = turnOf({ speaker, texts, thread, time, title })
      if (input && conversation.is('is_do_not_remember')) input.private = true
      if (input) yield { at, id: `${thread}#${id}`, input }
    },
  )
}

/** An edit or a retry starts a branch. The one that the user last saw ends at `current_node`. */
function shownBranch(conversation: Fields): { id: string; message: Fields }[] {
  if (conversation.get('mapping') === undefined)
    throw invalid('mapping', 'is missing, so this is not a ChatGPT conversation')
  const nodes = new Map(
    Object.entries(conversation.object('mapping').values).map(([id, node]) => [
      id,
      new Fields(node),
    ]),
  )
  const current = conversation.text('current_node')
  const branch = []
  for (let id = current && nodes.has(current) ? current : lastLeaf(nodes); id !== undefined; ) {
    const node = nodes.get(id)
    if (!node) break
    // Deleting visited nodes guards against cycles.
    nodes.delete(id)
    branch.push({ id, message: node.object('message') })
    id = node.text('parent')
  }
  return branch.reverse()
}

function lastLeaf(nodes: ReadonlyMap<string, Fields>): string | undefined {
  const parents = new Set([...nodes.values()].map((node) => node.text('parent')))
  const timeOf = (id: string): number =>
    Number(nodes.get(id)?.object('message').text('create_time')) || 0
  return [...nodes.keys()]
    .filter((id) => !parents.has(id))
    .sort((a, b) => timeOf(a) - timeOf(b))
    .at(-1)
}

/** Excludes custom instructions, reasoning, and messages addressed to a tool. */
function isShown(message: Fields): boolean {
  const metadata = message.object('metadata')
  return (
    !metadata.is('is_visually_hidden_from_conversation') &&
    !metadata.is('is_user_system_message') &&
    message.number('weight') !== 0 &&
    (message.word('recipient') ?? 'all') === 'all' &&
    (message.word('channel') ?? 'final') === 'final' &&
    /^(?:multimodal_)?text$/.test(message.object('content').word('content_type') ?? 'text')
  )
}

function withoutMarks(text: string): string {
  return text
    .replace(WIDGET, (_, space: string, inside: string) => {
      const words = wordsOfWidget(inside.split('\uE202'))
      return words ? space + words : ''
    })
    .replace(CITATION, '')
    .replace(STRAY_MARK, '')
}

/** Some widgets stand for words in the sentence. For example, `entity` with `["city", "Lyon"]` means "Lyon". */
function wordsOfWidget([type = '', first = '']: readonly string[]): string | undefined {
  if (['url', 'video', 'link_title'].includes(type))
    return /^turn\d/.test(first) ? undefined : first
  if (!/entity$|^product$/.test(type)) return undefined
  const value = parseJson(first)
  const name = Array.isArray(value) ? value[1] : new Fields(value).get('name')
  return typeof name === 'string' ? name : undefined
}
