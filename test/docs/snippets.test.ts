// The snippets in TypeScript and Python are run with their frameworks, in test/adapters/ and python/.
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { expect, inject, it, onTestFinished, vi } from 'vitest'
import manifest from '../../package.json' with { type: 'json' }
import { PAGES } from './pages.ts'
import { setting } from './setting.ts'

const GIVEN = pathToFileURL(join(import.meta.dirname, 'given.js')).href
const run = promisify(execFile)

/** What is not run here, and why. */
const PASSED_OVER = {
  'it needs a Docker engine': /^docker /,
  'it needs Claude Code': /^claude /,
  'it is what runs the tests, or a benchmark': /^(?:npm |python\/)/,
  'it downloads models, as test/sqlite/local-models.test.ts does': /models install|installModels/,
}
const isRun = (code) => !Object.values(PASSED_OVER).some((pattern) => pattern.test(code))

/** A person would be asked about these. */
const ASKS =
  /^asknown (?:connect|disconnect|restore|forget|person erase)\b(?!.*--(?:yes|print|dry-run))/
const LISTENS = /^asknown (?:serve|ui|demo)$/

function snippetsOf(text) {
  return [...text.matchAll(/^```(js|sh)\n(.*?)^```/gms)].map(([, language, code]) => ({
    language,
    code,
  }))
}

/** Each `console.log` says in its comment what it prints. */
async function runScript(code, { cwd, env }) {
  const file = join(cwd, 'snippet.mjs')
  writeFileSync(file, `${code}\nprocess.exit()`)
  const { stdout } = await run(process.execPath, ['--import', GIVEN, file], { cwd, env })
  const promised = [...code.matchAll(/^console\.log\(.*\) \/\/ (.*)$/gm)].map(
    ([, printed]) => printed,
  )
  expect(stdout.split('\n').slice(0, -1)).toEqual(promised)
}

async function runCommands(code, { cwd, env, port }) {
  const lines = code.split('\n').map((line) => line.replace(/\s+# .*/, '').replace(/^npx /, ''))
  let exports = ''
  for (const line of lines.filter((one) => one && isRun(one))) {
    if (/^(?:export |\w+=\$\()/.test(line)) exports += `${line}\n`
    else if (LISTENS.test(line)) {
      const flags = line.endsWith('serve') ? ['--port', port] : ['--port', '0', '--no-open']
      const child = spawn('asknown', [line.split(' ')[1], ...flags], { cwd, env })
      const closed = once(child, 'close')
      onTestFinished(() => child.kill() && closed)
      let said = ''
      child.stdout.on('data', (data) => {
        said += data
      })
      await vi.waitUntil(
        () => said.includes('http://127.0.0.1:') || child.exitCode !== null,
        200_000,
      )
      expect(child.exitCode, line).toBeNull()
    } else {
      const command = line
        .replace(/^asknown init$/, '$& --yes --models off')
        .replace(ASKS, '$& --yes')
        .replace(/^curl/, '$& --fail --noproxy "*"')
      await run('bash', ['-c', exports + command], { cwd, env })
    }
  }
}

const needsPostgres = ({ text }) =>
  snippetsOf(text).some(({ code }) => code.includes('postgres://'))
const pages = PAGES.filter(
  (page) =>
    snippetsOf(page.text).length > 0 && needsPostgres(page) === (inject('engine') === 'postgres'),
)

it.skipIf(process.platform === 'win32').each(pages)(
  'runs the snippets of $name',
  async ({ text }) => {
    const { standIns, ...where } = await setting()
    for (const { language, code } of snippetsOf(text)) {
      const real = Object.entries(standIns).reduce((all, pair) => all.replaceAll(...pair), code)
      // The one that stays is where a server says that it is, and is never called.
      expect(real.replace('https://app.example.com', '')).not.toMatch(
        /https?:\/\/(?!127\.0\.0\.1:)/,
      )
      if (language === 'sh') await runCommands(real, where)
      else if (isRun(code)) await runScript(real, where)
      for (const [, script] of code.matchAll(/npm run ([\w:]+)/g))
        expect(Object.keys(manifest.scripts)).toContain(script)
    }
  },
)
