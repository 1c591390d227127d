import { type Message, TIME_FIELDS } from '../../model/conversation/messages.ts'
import { AsknownError } from '../../model/errors.ts'
import { isObject } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { Fields } from './fields.ts'
import { valuesIn } from './json-values.ts'
import type { SourceFile } from './source-file.ts'

const NAMES = ['role', 'content', 'parts', 'name', 'id']

/** One conversation: a JSON array of messages, an object with `messages`, or a message on each line. */
export async function readConversation(file: SourceFile): Promise<Message[]> {
  const messages: Message[] = []
  for await (const record of valuesIn(file, 'message')) {
    const place = typeof record.at === 'number' ? `line ${record.at}` : record.at
    const refuse = (cause: string): never => {
      throw new AsknownError('INVALID_INPUT', `${place}: ${cause} Nothing was captured.`)
    }
    if ('problem' in record) return refuse(record.problem)
    const inner = new Fields(record.value).get('messages')
    if (inner !== undefined && messages.length > 0)
      refuse('It begins another conversation. Capture one at a time.')
    for (const value of inner === undefined ? [record.value] : [inner].flat())
      messages.push(await asSaved(value))
    // Stop reading. The store reports the limit in its error.
    if (messages.length > LIMITS.batch) break
  }
  return messages
}

/** Normalises field names and times, which vary in hand-written files. */
async function asSaved(value: unknown): Promise<Message> {
  if (!isObject(value)) return value as Message
  const fields = new Fields(value)
  const named = NAMES.flatMap((name) => (fields.get(name) ? [[name, fields.get(name)]] : []))
  const timed = TIME_FIELDS.find((name) => fields.get(name))
  // An unreadable time becomes an invalid date, so that the store skips the message and reports it.
  const time = timed && (await fields.time(timed).catch(() => Number.NaN))
  return {
    ...value,
    ...Object.fromEntries(named),
    ...(typeof time === 'number' && { createdAt: new Date(time) }),
  }
}
