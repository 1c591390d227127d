// Makes the samples of today's format, in the folder given: `npx tsx test/formats/make.ts test/formats/2`.
// It needs PostgreSQL's programs on the PATH. The samples of a released format are never made again.

import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { backup, copy, open } from '../../src/index.ts'
import { itemsOf } from '../../src/model/page.ts'
import { startPostgres } from '../support/postgres-server.ts'
import { settableClock } from '../support/store.ts'
import { answerTo, MODELS, SCHEMA, SECRET, tell } from './story.ts'

const target = process.argv[2]
mkdirSync(target)
const save = (name, content) => writeFileSync(join(target, `${name}.gz`), gzipSync(content))

const scratch = mkdtempSync(join(tmpdir(), 'asknown-sample-'))
const folder = { location: join(scratch, 'store'), secret: SECRET }
const clock = settableClock('2026-01-01')

async function withStore(address, work) {
  const store = await open({ ...address, clock, models: MODELS, background: false })
  return work(store).finally(() => store.close())
}

async function linesOf(list, spell) {
  const lines = []
  for await (const item of itemsOf(list)) lines.push(spell(item))
  return lines.join('\n')
}

const server = await startPostgres()
try {
  const told = await withStore(folder, async (store) => {
    const story = await tell(store, { clock, checkout: process.cwd() })
    const operator = store.as({ actor: 'operator', role: 'owner' })
    save('export.jsonl', await linesOf(operator.export, JSON.stringify))
    const checkpoint = await operator.audit.checkpoint()
    save('audit.jsonl', await linesOf(operator.audit.export, String))
    return { ...story, checkpoint }
  })
  await backup({ ...folder, file: join(target, 'backup.gz') })
  for (const file of ['memory.db', 'audit.db', 'learning.db'])
    save(file, readFileSync(join(folder.location, file)))

  const schema = { location: server.url, schema: SCHEMA, secret: SECRET }
  await copy({ from: folder, to: schema })
  await withStore(schema, (store) => store.ready())
  const options = ['--inserts', '--no-owner', '--no-privileges', `--schema=${SCHEMA}*`]
  const dump = execFileSync('pg_dump', [...options, server.urlFor('postgres')], {
    encoding: 'utf8',
  })
  // What only psql or a newer server would understand is left out.
  save('postgres.sql', dump.replace(/^(?:\\|SET |--).*\n/gm, ''))

  clock.set('2026-04-01')
  const answers = await withStore(folder, async (store) => {
    const all = []
    for (const call of told.calls) all.push({ call, answer: await answerTo(store, call) })
    return all
  })
  const { calls: _, ...kept } = told
  writeFileSync(join(target, 'answers.json'), `${JSON.stringify({ ...kept, answers }, null, 2)}\n`)
} finally {
  await server.stop()
  rmSync(scratch, { recursive: true })
}
