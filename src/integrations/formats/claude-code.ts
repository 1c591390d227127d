import { Fields } from './fields.ts'
import { valuesIn } from './json-values.ts'
import { type Reader, recordsOf } from './source.ts'
import { elementsNamed, speakerOf, textsOf, turnOf } from './turn.ts'

/** Lines that the host wrote, and those of a subagent, whose "user" is another agent. */
const NOT_SAID = [
  'isMeta',
  'isSidechain',
  'isCompactSummary',
  'isVisibleInTranscriptOnly',
  'isApiErrorMessage',
]

/** What the host puts into a user's line. */
const INJECTED = elementsNamed(
  'system-reminder',
  'command-(?:name|message|args|contents)',
  'local-command-[a-z]+',
  'bash-(?:input|stdout|stderr)',
  'ide_[a-z_]+',
  'task-notification',
  '[a-z-]+-hook',
)
const NOTICE =
  /^(?:\[Request interrupted by user|This session is being continued from a previous conversation)/

export const readClaudeCode: Reader = (file) => {
  // An agent changes directory as it works, so the first one speaks for the transcript.
  let folder: string | undefined
  return recordsOf(valuesIn(file, 'record'), async function* (value, at) {
    const line = new Fields(value)
    const speaker = speakerOf(line.word('type'))
    if (!speaker) return
    folder ??= line.text('cwd')
    const message = line.object('message')
    if (NOT_SAID.some((flag) => line.is(flag)) || message.text('model') === '<synthetic>') return
    const written = textsOf(message.list('content'))
    const input = turnOf({
      speaker,
      texts: speaker === 'user' ? typedAmong(written) : written,
      thread: line.text('sessionId'),
      time: await line.time('timestamp'),
    })
    if (input) yield { at, id: line.text('uuid'), folder, cwd: line.text('cwd'), input }
  })
}

function typedAmong(texts: readonly string[]): string[] {
  return texts.map((text) => text.replace(INJECTED, '').trim()).filter((text) => !NOTICE.test(text))
}
