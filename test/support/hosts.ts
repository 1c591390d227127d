import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { parse } from 'jsonc-parser'
import { join as shellLine } from 'shlex'
import { getStaticTOMLValue, parseTOML } from 'toml-eslint-parser'
import { BIN, commandLine } from './cli.ts'

/** A text as it is spelled inside a JSON string, where the backslashes of a path are doubled. */
export const inJson = (text) => JSON.stringify(text).slice(1, -1)

/** The command line in the folder `work` of a scratch home. Paths count from that home. */
export function machine() {
  const cli = commandLine()
  const cwd = cli.folder('work')
  const path = (name) => join(cli.home, name)
  const read = (name) => readFileSync(path(name), 'utf8')
  return {
    ...cli,
    cwd,
    path,
    read,
    has: (name) => existsSync(path(name)),
    run: (args, options) => cli.run(args, { cwd, ...options }),
    json: (args, options) => cli.json(args, { cwd, ...options }),
    settings: (name) =>
      name.endsWith('.toml') ? getStaticTOMLValue(parseTOML(read(name))) : parse(read(name)),
    write(name, content, options) {
      mkdirSync(dirname(path(name)), { recursive: true })
      const isRaw = typeof content === 'string' || Buffer.isBuffer(content)
      writeFileSync(path(name), isRaw ? content : `${JSON.stringify(content, null, 2)}\n`, options)
    },
    /** Runs in a terminal. Each question is answered with the key that its function returns. */
    async converse(args, answers) {
      const line = shellLine([process.execPath, BIN, ...args])
      const child = spawn('script', ['-qec', `stty cols 200 rows 50; ${line}`, '/dev/null'], {
        cwd,
        env: cli.env,
      })
      const pending = Object.entries(answers)
      let output = ''
      child.stdout.on('data', (chunk) => {
        output += chunk
        if (pending[0] && output.includes(pending[0][0])) child.stdin.write(pending.shift()[1]())
      })
      const [status] = await once(child, 'close')
      return { status, output }
    },
  }
}
