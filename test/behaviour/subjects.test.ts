import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { backup, restore } from '../../src/index.ts'
import { itemsOf } from '../../src/model/page.ts'
import { ALICE, linesOf, listening } from '../support/extraction.ts'
import { scratchFolder } from '../support/store.ts'

const user = (content) => ({ role: 'user', content })
const assistant = (content) => ({ role: 'assistant', content })
const MIXED = 'I live in Lyon. I have diabetes. My daughter is six.'
const profileOf = async (memory) => linesOf(await memory.profile())

describe.each(['disregard', 'forget'])('%s by subject', (how) => {
  const drop = (memory, subject) =>
    how === 'forget' ? memory.forget({ subject }) : memory.disregard(subject)

  it.each([
    [
      'my pregnancy',
      [user('I am pregnant'), assistant('How far along are you?'), user('12 weeks')],
    ],
    [
      'diabetes',
      [
        user('Any tips for diabetes?'),
        assistant('Do you take any medication for it?'),
        user('metformin'),
      ],
    ],
    [
      'my son',
      [user('My son is seven'), assistant('Does he have any allergies?'), user('peanuts')],
    ],
    ['my depression at Acme', ['I work at Acme. I was diagnosed with depression last year.']],
  ])('leaves nothing that may be on %j', async (subject, messages) => {
    const { memory, say } = await listening()
    await say(messages)
    expect(await profileOf(memory)).not.toEqual([])
    await drop(memory, subject)
    expect(await profileOf(memory)).toEqual([])
  })

  it('brings back no fact of a turn that was voided', async () => {
    const { memory, say } = await listening()
    await memory.retract(await say(MIXED), { mode: 'void' })
    await drop(memory, 'my diabetes')
    expect(await profileOf(memory)).toEqual([])
  })

  it('leaves what it spares to be erased with its source', async () => {
    const { memory, say } = await listening()
    await say({ ...user(MIXED), id: 'chats.zip#1' })
    await drop(memory, 'my diabetes')
    expect(await profileOf(memory)).toContain('My daughter is six.')
    await memory.forget({ ref: 'chats.zip' })
    expect(await profileOf(memory)).toEqual([])
  })
})

it('keeps a subject erased in a backup whose quotes have other ids', async () => {
  const { memory, store, address, owner } = await listening()
  const [unread, read] = ['unread', 'read'].map((name) => join(scratchFolder(), name))
  await memory.capture([MIXED], { thread: 'a' })
  await backup({ ...address, file: unread })
  await store.ready()
  await backup({ ...address, file: read })
  await restore({ ...address, file: unread })
  await store.ready()
  await memory.forget({ subject: 'my diabetes' })
  await restore({ ...address, file: read })
  expect(JSON.stringify(await owner().list())).not.toContain('diabetes')
})

it('keeps a quote spared when an import dates its marks anew', async () => {
  const from = await listening()
  await from.say(MIXED)
  await from.memory.disregard('my diabetes')
  const records = []
  for await (const record of itemsOf(from.owner().export)) records.push(record)
  const to = await listening()
  to.clock.set('2026-07-01')
  await to.owner().remember('A newer note')
  for (const [day, record] of records.entries()) {
    to.clock.set(`2026-08-1${day}`)
    await to.owner().import([record])
  }
  expect(await profileOf(to.owner(ALICE))).toEqual(await profileOf(from.memory))
  expect(await to.value('home.city')).toBe('Lyon')
})
