import { isSaid } from '../../model/coding/step.ts'
import { deedsOfLine } from '../transcripts/lines.ts'
import { Fields } from './fields.ts'
import { valuesIn } from './json-values.ts'
import { type Reader, recordsOf } from './source.ts'
import { turnOf } from './turn.ts'

/** Codex logs each message twice: as model input, and as an event at most this many messages later. */
const MOST_UNPAIRED = 4

export const readCodex: Reader = (file) => {
  let session: Fields | undefined
  /** The latest messages that have so far appeared in only one of their two forms. */
  let unpaired: { form: unknown; words: string }[] = []
  return recordsOf(valuesIn(file, 'record'), async function* (value, at) {
    const line = new Fields(value)
    const form = line.get('type')
    if (form === 'session_meta') session ??= line.object('payload')
    const said = deedsOfLine(line.values).find(isSaid)
    // A subagent's "user" is another agent.
    if (!said || session?.object('source').get('subagent')) return
    const { speaker, text } = said
    const words = speaker + text.replace(/\s+/g, ' ')
    const first = unpaired.find((one) => one.words === words && one.form !== form)
    unpaired = first
      ? unpaired.filter((one) => one !== first)
      : [...unpaired.slice(-MOST_UNPAIRED), { form, words }]
    if (first) return
    const time = await line.time('timestamp')
    const input = turnOf({ speaker, texts: [text], thread: session?.text('id'), time })
    if (input) yield { at, folder: session?.text('cwd'), input }
  })
}
