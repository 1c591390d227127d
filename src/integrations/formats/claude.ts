import { keyBy } from '../../model/collections.ts'
import { conversationsIn } from './chat-archive.ts'
import { Fields, invalid } from './fields.ts'
import { type Position, type Reader, recordsOf, type SourceRecord } from './source.ts'
import { speakerOf, textsOf, turnOf } from './turn.ts'

export const readClaude: Reader = (file) =>
  recordsOf(conversationsIn(file), (value, at) => turnsOf(new Fields(value), at))

async function* turnsOf(conversation: Fields, at: Position): AsyncGenerator<SourceRecord> {
  if (!Array.isArray(conversation.get('chat_messages')))
    throw invalid('chat_messages', 'is not a list, so this is not a Claude conversation')
  const thread = conversation.required('uuid')
  const title = conversation.text('name')
  let time = await conversation.time('created_at')
  const all = conversation.list('chat_messages').map((message) => new Fields(message))
  const shown = shownAmong(all, conversation.text('current_leaf_message_uuid'))
  const messages = all.flatMap((message, index) =>
    shown.has(message)
      ? { at: `${at}, message ${index + 1}`, value: { message, number: index + 1 } }
      : [],
  )

  yield* recordsOf(messages, async function* ({ message, number }, at) {
    const speaker = speakerOf(message.required('sender').toLowerCase())
    if (!speaker) return
    time = (await message.time('created_at')) ?? time
    // Prefer the blocks: `text` concatenates all of them, including thinking.
    const blocks = message.list('content')
    const texts = textsOf(blocks.length > 0 ? blocks : message.list('text'))
    const input = turnOf({ speaker, texts, thread, time, title })
    if (input) yield { at, id: `${thread}#${message.text('uuid') ?? number}`, input }
  })
}

/** An edit or a retry starts a branch. Returns the branch that ends at `leaf` or, without one, at the newest message. */
function shownAmong(messages: readonly Fields[], leaf: string | undefined): Set<Fields> {
  const byId = keyBy(messages, (message) => message.get('uuid'))
  const parentOf = (message: Fields): unknown => message.get('parent_message_uuid')
  // An older export has no tree.
  if (!messages.some((message) => parentOf(message) && byId.has(parentOf(message))))
    return new Set(messages)
  const parents = new Set(messages.map(parentOf))
  const timeOf = (message: Fields): number => Date.parse(String(message.get('created_at'))) || 0
  const newest = messages
    .filter((message) => !parents.has(message.get('uuid')))
    .sort((a, b) => timeOf(a) - timeOf(b))
    .at(-1)
  const shown = new Set<Fields>()
  for (let next = (leaf && byId.get(leaf)) || newest; next && !shown.has(next); ) {
    shown.add(next)
    // Older messages have no parent field, and follow the previous message.
    const parent = parentOf(next)
    next = parent === undefined ? messages[messages.indexOf(next) - 1] : byId.get(parent)
  }
  return shown
}
