import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { build } from 'esbuild'
import { globbySync } from 'globby'
import { describe, expect, it } from 'vitest'
import { install } from '../hosts/install.ts'
import { ALICE } from '../support/calendar.ts'
import { openStore, postgresAddress, scratchFolder, texts } from '../support/store.ts'

const PROGRAM = fileURLToPath(new URL('../support/round-trip.js', import.meta.url))

async function binaryOf(name, version, pattern) {
  const cwd = await install({ name, npmPackage: name, version })
  return globbySync(pattern, { cwd, absolute: true }).find((path) => !path.includes('musl'))
}

const RUNTIMES = {
  Bun: async () => [await binaryOf('bun', '1.5.0', '@oven/*/bin/bun'), '--no-install', PROGRAM],
  Deno: async () => [
    await binaryOf('deno', '2.9.6', '@deno/*/deno'),
    'run',
    '--allow-all',
    PROGRAM,
  ],
}

async function expectRoundTrip([program, ...args], address) {
  const { owner } = await openStore(address)
  await owner().remember('note from Node')
  await owner(ALICE).remember('likes tea')
  const { token } = await owner().tokens.create({ actor: 'app', role: 'owner' })
  const given = { ...address, token, checkpoint: await owner().audit.checkpoint() }

  const env = { HOME: scratchFolder(), DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1' }
  const { stdout } = await promisify(execFile)(program, [...args, JSON.stringify(given)], { env })
  const both = ['note from Node', 'note from elsewhere']
  expect(JSON.parse(stdout)).toEqual({ texts: both, verifies: true, isSigned: true })
  expect(texts(await owner().list()).sort()).toEqual(both)
}

describe.each(Object.keys(RUNTIMES))('%s', (name) => {
  it('opens what Node stored in PostgreSQL', async () => {
    await expectRoundTrip(await RUNTIMES[name](), postgresAddress())
  })

  it('opens what Node stored in a folder', async ({ skip }) => {
    skip(!existsSync('node_modules/better-sqlite3'), 'an install under Node 20 lacks their driver')
    await expectRoundTrip(await RUNTIMES[name](), { location: join(scratchFolder(), 'store') })
  })
})

it('runs as one ES module that esbuild has bundled, with no package beside it', async () => {
  const outfile = join(scratchFolder(), 'function.mjs')
  await build({ entryPoints: [PROGRAM], bundle: true, platform: 'node', format: 'esm', outfile })
  await expectRoundTrip([process.execPath, outfile], postgresAddress())
})
