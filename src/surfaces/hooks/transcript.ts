import { createReadStream, statSync } from 'node:fs'
import untildify from 'untildify'
import { readClaudeCode } from '../../integrations/formats/claude-code.ts'
import type { Entry } from '../../integrations/formats/source.ts'
import { SourceFile } from '../../integrations/formats/source-file.ts'
import { isRefusal } from '../../model/errors.ts'
import type { Message } from './pauses.ts'

/** Of a longer stretch only the end is read, so that a hook stays within its time. */
const MOST_BYTES = 4 * 2 ** 20

/** What the user and the agent said in a Claude Code transcript after so many bytes, and its size. */
export async function saidSince(
  transcript: string | undefined,
  from: number,
): Promise<{ messages: Message[]; bytes: number }> {
  const path = transcript && untildify(transcript)
  const stats = path ? statSync(path, { throwIfNoEntry: false }) : undefined
  if (!path || !stats?.isFile() || stats.size === from) return { messages: [], bytes: from }
  const start = Math.max(from, stats.size - MOST_BYTES)
  const messages: Message[] = []
  const file = await SourceFile.open(createReadStream(path, { start }))
  try {
    for await (const record of readClaudeCode(file))
      if ('input' in record) messages.push(toMessage(record))
  } catch (error) {
    // Another host's transcript has nothing that can be read here.
    if (!isRefusal(error)) throw error
  } finally {
    await file.close()
  }
  return { messages, bytes: stats.size }
}

function toMessage({ input: { speaker, text, observedAt }, cwd }: Entry): Message {
  return {
    speaker: speaker === 'user' ? speaker : 'assistant',
    text: String(text),
    at: observedAt instanceof Date ? observedAt.getTime() : undefined,
    cwd,
  }
}
