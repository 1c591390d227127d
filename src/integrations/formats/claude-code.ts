import { isSaid } from '../../model/coding/step.ts'
import { deedsOfLine } from '../transcripts/lines.ts'
import { Fields } from './fields.ts'
import { valuesIn } from './json-values.ts'
import { type Reader, recordsOf } from './source.ts'
import { turnOf } from './turn.ts'

export const readClaudeCode: Reader = (file) => {
  // An agent changes directory as it works, so the first directory is used for the whole transcript.
  let folder: string | undefined
  return recordsOf(valuesIn(file, 'record'), async function* (value, at) {
    const line = new Fields(value)
    folder ??= line.text('cwd')
    const said = deedsOfLine(line.values).find(isSaid)
    if (!said) return
    const { speaker, text } = said
    const input = turnOf({
      speaker,
      texts: [text],
      thread: line.text('sessionId'),
      time: await line.time('timestamp'),
    })
    if (input) yield { at, id: line.text('uuid'), folder, input }
  })
}
