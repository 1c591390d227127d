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
    // The store names the limit.
    if (messages.length > LIMITS.batch) break
  }
  return messages
}

/** People spell the names of fields, and times, in more ways than programs do. */
async function asSaved(value: unknown): Promise<Message> {
  if (!isObject(value)) return value as Message
  const fields = new Fields(value)
  const named = NAMES.flatMap((name) => (fields.get(name) ? [[name, fields.get(name)]] : []))
  const timed = TIME_FIELDS.find((name) => fields.get(name))
  // The store leaves out a message whose time is invalid, and says so.
  const time = timed && (await fields.time(timed).catch(() => Number.NaN))
  return {
    ...value,
    ...Object.fromEntries(named),
    ...(typeof time === 'number' && { createdAt: new Date(time) }),
  }
}
