import { appendFileSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'

/** A conversation of Claude Code in a repository, as its transcript and its hooks show it. */
export function conversation({ cli, root }, id, { actor = 'claude-code', env = {} } = {}) {
  const transcript = join(
    cli.home,
    '.claude',
    'projects',
    root.replace(/[^a-zA-Z0-9]/g, '-'),
    `${id}.jsonl`,
  )
  const write = (type, content, more = {}) => {
    mkdirSync(dirname(transcript), { recursive: true })
    const line = {
      type,
      cwd: root,
      timestamp: new Date().toISOString(),
      message: { content },
      ...more,
    }
    appendFileSync(transcript, `${JSON.stringify(line)}\n`)
  }
  const hook = (name, fields = {}) => {
    const event = {
      hook_event_name: name,
      session_id: id,
      cwd: root,
      transcript_path: transcript,
      ...fields,
    }
    const { stdout, stderr } = cli.run(['hook', '--actor', actor], {
      input: JSON.stringify(event),
      env,
    })
    expect(stderr).toBe('')
    const output = JSON.parse(stdout || '{}')
    return {
      output,
      context: output.hookSpecificOutput?.additionalContext ?? '',
      line: output.systemMessage ?? '',
    }
  }
  return {
    transcript,
    write,
    hook,
    start: () => hook('SessionStart', { source: 'startup' }),
    prompt(prompt) {
      const answer = hook('UserPromptSubmit', { prompt })
      write('user', prompt)
      return answer
    },
    uses: (name, input) => write('assistant', [{ type: 'tool_use', name, input }]),
    stop(answer) {
      write('assistant', [{ type: 'text', text: answer }])
      return hook('Stop', { last_assistant_message: answer })
    },
  }
}
