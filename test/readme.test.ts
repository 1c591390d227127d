import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { scratchFolder } from './support/store.ts'

it('has a library example that runs', () => {
  const [, example] = readFileSync(new URL('../README.md', import.meta.url), 'utf8').match(
    /```js\n(.*?)```/s,
  )
  const input = example.replace("'asknown'", `'${new URL('../dist/index.js', import.meta.url)}'`)
  const output = execFileSync(process.execPath, ['--input-type=module'], {
    input,
    cwd: scratchFolder(),
    encoding: 'utf8',
  })
  expect(output).toContain('> Alice is allergic to peanuts')
  expect(output).toMatch(/ok: \S*true/)
})
