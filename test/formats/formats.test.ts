import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { describe, expect, it } from 'vitest'
import { restore, verifyAuditExport, verifyReceipt } from '../../src/index.ts'
import { Machine } from '../simulation/machine.ts'
import { sql } from '../support/postgres-server.ts'
import { serverOf } from '../support/server.ts'
import { newAddress, openStore } from '../support/store.ts'
import { answerTo, MODELS, SCHEMA, SECRET } from './story.ts'

const VERSIONS = readdirSync(import.meta.dirname).filter((name) => /^\d+$/.test(name))

describe.each(VERSIONS)('format %s', (version) => {
  const path = (name) => join(import.meta.dirname, version, name)
  const sample = (name) => gunzipSync(readFileSync(path(`${name}.gz`)))
  const { answers, token, receipt, checkpoint } = JSON.parse(readFileSync(path('answers.json')))
  const openAt = (address) =>
    openStore({
      ...address,
      models: MODELS,
      background: false,
      clock: () => new Date('2026-04-01'),
    })

  async function unpacked() {
    const address = { ...newAddress(), secret: SECRET }
    const { location, schema } = address
    if (schema) await sql(location, String(sample('postgres.sql')).replaceAll(SCHEMA, schema))
    else {
      mkdirSync(location)
      for (const file of ['memory.db', 'audit.db', 'learning.db'])
        writeFileSync(join(location, file), sample(file))
    }
    return address
  }

  async function expectAnswers({ store, owner }, expected) {
    for (const { call, answer } of expected)
      expect(await answerTo(store, call), JSON.stringify(call)).toMatchObject(answer)
    expect(await owner().audit.verify({ checkpoint, deep: true })).toMatchObject({ ok: true })
    const { post } = await serverOf(store)
    const { body } = await post(
      '/v1/remember',
      { text: 'New' },
      { Authorization: `Bearer ${token}` },
    )
    expect(body).toMatchObject({ outcome: 'stored' })
  }

  it('has a store that gives the answers that it always gave', async () => {
    await expectAnswers(await openAt(await unpacked()), answers)
  })

  it.runIf(version !== VERSIONS.at(-1))(
    'has a store whose migration survives a kill at any commit',
    async () => {
      const machine = new Machine()
      machine.address = await unpacked()
      const request = { name: 'close', args: [], now: Date.parse('2026-04-01') }
      const outcomes = []
      for (let after = 0; outcomes.at(-1)?.died ?? after === 0; after++)
        outcomes.push(await machine.send(0, { ...request, fault: { kind: 'kill', after } }))
      expect(outcomes.length).toBeGreaterThan(3)
      expect(outcomes.at(-1).error).toBeUndefined()
      await expectAnswers(await openAt(machine.address), answers)
    },
  )

  it('has a backup that is restored', async () => {
    const address = { ...newAddress(), secret: SECRET }
    await restore({ ...address, file: path('backup.gz') })
    const opened = await openAt(address)
    await opened.store.ready()
    // A backup holds no feedback, and a restore is a commit of today, from which ages then count.
    const lasting = answers.filter(({ call: [, method] }) =>
      /^(?:fact|recall|history|get|remember)$/.test(method),
    )
    await expectAnswers(opened, lasting)
  })

  it('has an export that is imported', async () => {
    const { store, owner } = await openAt(newAddress())
    const records = String(sample('export.jsonl'))
      .split('\n')
      .map((line) => JSON.parse(line))
    expect(await owner().import(records)).toMatchObject({ refused: [] })
    for (const { call, answer } of answers.filter(({ call: [, method] }) => method === 'fact'))
      expect(await answerTo(store, call)).toMatchObject(answer)
  })

  it('has proofs that verify', async () => {
    const lines = String(sample('audit.jsonl')).split('\n')
    expect(await verifyAuditExport(lines, { checkpoint })).toMatchObject({ ok: true })
    expect(verifyReceipt(receipt, { key: checkpoint.key })).toBe(true)
  })
})
