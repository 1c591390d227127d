import { unusable } from '../config/config-file.ts'

const HEADING =
  '// Written by "asknown connect", which replaces it. It passes the events of OpenCode to this command.'
const COMMAND = /^const COMMAND = (\[.*\])$/m

/**
 * OpenCode has no command hooks, so this plugin runs the command. The brief goes into the system
 * prompt, which survives compaction. `opencode run` awaits `dispose`, but not event handlers.
 */
const BODY = `
import { execFile } from 'node:child_process'

export const Asknown = async ({ client, directory }) => {
  const briefs = new Map()
  const parents = new Map()
  const answers = new Map()
  let ending = Promise.resolve()

  const hook = (name, id, fields) =>
    new Promise((resolve) => {
      const [program, ...args] = COMMAND
      const shell = process.platform === 'win32' && program === 'asknown'
      const child = execFile(program, args, { timeout: 10000, windowsHide: true, shell }, (_, output) => {
        const { systemMessage: message, hookSpecificOutput } = JSON.parse(/^{.*}$/m.exec(output)?.[0] ?? '{}')
        if (message) client.tui.showToast({ body: { message, variant: 'info' } }).catch(() => {})
        resolve(hookSpecificOutput?.additionalContext ?? '')
      })
      const who = parents.has(id) ? { session_id: parents.get(id), agent_id: id } : { session_id: id }
      child.stdin.on('error', () => {})
      child.stdin.end(JSON.stringify({ hook_event_name: name, cwd: directory, ...who, ...fields }))
    })
  const start = (id, source) => briefs.set(id, hook(parents.has(id) ? 'SubagentStart' : 'SessionStart', id, { source }))

  return {
    'chat.message': async ({ sessionID }, { message, parts }) => {
      await ending
      if (!briefs.has(sessionID)) start(sessionID, 'startup')
      await briefs.get(sessionID)
      const typed = parts.filter((part) => part.type === 'text' && !part.synthetic)
      const text = await hook('UserPromptSubmit', sessionID, { prompt: typed.map((part) => part.text).join('\\n\\n') })
      if (text && parts.length > 0)
        parts.push({ id: parts.at(-1).id + 'a', sessionID, messageID: message.id, type: 'text', text, synthetic: true })
    },
    'experimental.chat.system.transform': async ({ sessionID }, { system }) => {
      const brief = await briefs.get(sessionID)
      if (brief) system.push(brief)
    },
    'tool.execute.after': async ({ tool, sessionID, args }, result) => {
      const tool_response = result.content ?? result.output
      const text = await hook('PostToolUse', sessionID, { tool_name: tool, tool_input: args, tool_response })
      if (text && result.content) result.content.push({ type: 'text', text })
      else if (text) result.output += '\\n\\n' + text
    },
    'experimental.text.complete': async ({ sessionID }, { text }) => void answers.set(sessionID, text),
    event: async ({ event: { type, properties } }) => {
      const { sessionID, info } = properties ?? {}
      if (type === 'session.created' && info?.parentID) parents.set(info.id, info.parentID)
      if (type === 'session.compacted') start(sessionID, 'compact')
      if (type !== 'session.idle' || parents.has(sessionID)) return
      ending = hook('Stop', sessionID, { last_assistant_message: answers.get(sessionID) })
      answers.delete(sessionID)
    },
    dispose: () => ending,
  }
}
`

export function withPlugin(text: string, words: readonly string[]): string {
  if (text.trim() !== '' && !text.startsWith(HEADING))
    throw unusable('It is not the plugin that Asknown writes. Rename it.')
  return `${HEADING}\nconst COMMAND = ${JSON.stringify(words)}\n${BODY}`
}

export function withoutPlugin(text: string): string {
  return text.startsWith(HEADING) ? '' : text
}

/** The command that the plugin runs. The rest is the same for everyone. */
export function pluginExcerpt(text: string): string {
  return (text.startsWith(HEADING) && COMMAND.exec(text)?.[0]) || ''
}

export function pluginCommandIn(text: string): string[] {
  return [...pluginExcerpt(text).matchAll(/"(?:\\.|[^"\\])*"/g)].map(([word]) =>
    word.slice(1, -1).replace(/\\(.)/g, '$1'),
  )
}
