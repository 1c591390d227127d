import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { expect, it } from 'vitest'

const cwd = fileURLToPath(new URL('../examples', import.meta.url))

const scripts = readdirSync(cwd).filter((file) => file.endsWith('.js'))

it.each(scripts)('runs the example %s', (file) => {
  const { status, stdout, stderr } = spawnSync(process.execPath, [file], { cwd, encoding: 'utf8' })
  expect(status, stderr).toBe(0)
  expect(stdout).not.toBe('')
})
