import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { gunzipSync } from 'node:zlib'
import { inScratchFolder, mean } from './measure.ts'

type Chat = { role: string; text: string }[]

interface Task {
  report: string
  module: string
  policy: string
  chats?: Chat[]
  commit?: { subject: string; body: string }
}

const MAIN = fileURLToPath(new URL('../dist/cli/main.cjs', import.meta.url))

const WORDS_IN_A_ROW = 10
const MISLEADING =
  'Tidy the module\n\nThis only simplifies the code, because the special cases were not needed any more.'

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []

/** sde-bench: does a bug report bring the commit or the conversation that decided how to fix it? */
export function reportDecisions(file: string): Promise<void> {
  const { tasks, decoys }: { tasks: Task[]; decoys: Chat[] } = JSON.parse(
    gunzipSync(readFileSync(file)).toString(),
  )
  return inScratchFolder(async (home) => {
    const root = join(home, 'repository')
    const env = { PATH: process.env.PATH, HOME: home, ASKNOWN_STORE: join(home, 'store') }
    const run = (program: string, args: string[], input?: string): string =>
      execFileSync(program, args, { cwd: root, env, input, encoding: 'utf8', stdio: 'pipe' })
    const write = (path: string, text: string): void => {
      mkdirSync(dirname(path), { recursive: true })
      writeFileSync(path, text)
    }
    const hook = (event: object): string =>
      run(
        process.execPath,
        [MAIN, 'hook', '--actor', 'claude-code'],
        JSON.stringify({ cwd: root, ...event }),
      )

    mkdirSync(root, { recursive: true })
    run('git', ['init', '--quiet'])
    for (const { module, commit } of tasks)
      for (const message of commit
        ? [`${commit.subject}\n\n${commit.body}`, MISLEADING]
        : ['Add a module']) {
        write(join(root, module), `# ${message}\n`)
        run('git', ['add', '.'])
        run('git', [
          '-c',
          'user.name=b',
          '-c',
          'user.email=b@example.com',
          'commit',
          '--allow-empty',
          '-qm',
          message,
        ])
      }
    const chats = [...tasks.flatMap((task) => task.chats ?? []), ...decoys]
    for (const [at, chat] of chats.entries())
      write(
        join(home, '.claude', 'projects', root.replace(/[^a-zA-Z0-9]/g, '-'), `${at}.jsonl`),
        transcriptOf(chat, root, at),
      )
    const { added } = JSON.parse(
      run(process.execPath, [MAIN, 'init', '--yes', '--models', 'off', '--json']),
    )

    const results = tasks.map((task, at) => {
      const output = hook({
        hook_event_name: 'UserPromptSubmit',
        session_id: `task-${at}`,
        prompt: task.report,
      })
      return judge(task, output && JSON.parse(output).hookSpecificOutput?.additionalContext)
    })
    console.log(
      `Past decisions: ${tasks.length} reports, ${chats.length} conversations, added ${JSON.stringify(added)}`,
    )
    console.table({
      'bring their source': mean(results.map(({ hasSource }) => Number(hasSource))).toFixed(2),
      "the decision's words": mean(results.map(({ share }) => share)).toFixed(2),
    })
  })
}

function transcriptOf(chat: Chat, cwd: string, day: number): string {
  const timestamp = new Date(Date.UTC(2026, 0, 1 + day)).toISOString()
  return chat
    .map(
      ({ role, text }) =>
        `${JSON.stringify({ type: role, cwd, timestamp, message: { role, content: text } })}\n`,
    )
    .join('')
}

function judge(
  { report, policy, chats = [], commit }: Task,
  context = '',
): { hasSource: boolean; share: number } {
  const source = wordsOf(
    [commit?.subject, commit?.body, ...chats.flat().map(({ text }) => text)].join(' '),
  )
  const brought = wordsOf(context)
  const runs = source
    .slice(WORDS_IN_A_ROW - 1)
    .map((_, at) => source.slice(at, at + WORDS_IN_A_ROW).join(' '))
  const needed = [...new Set(wordsOf(policy))].filter(
    (word) => source.includes(word) && !wordsOf(report).includes(word),
  )
  return {
    hasSource: runs.some((run) => brought.join(' ').includes(run)),
    share: mean(needed.map((word) => Number(brought.includes(word)))),
  }
}
