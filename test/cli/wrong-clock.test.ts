import { expect, it } from 'vitest'
import { commandLine } from '../support/cli.ts'
import { texts } from '../support/store.ts'

const A_YEAR_AHEAD = `
  const Right = Date
  const now = () => Right.now() + 365 * 86_400_000
  globalThis.Date = class extends Right {
    static now = now
    constructor(...parts) {
      super(...(parts.length > 0 ? parts : [now()]))
    }
  }`

it('loses nothing to one command that runs while the clock is a year ahead', () => {
  const { run, json, file, home } = commandLine()
  const chat = file('chat.json', JSON.stringify([{ role: 'user', content: 'The parcel is late' }]))
  json(['capture', chat, '--thread', 'today'])
  json(['retention', 'add', 'chats', '--days', '90', '--action', 'erase', '--kind', 'turn'])

  const env = {
    NODE_OPTIONS: `--require ${JSON.stringify(`${home}/${file('a.cjs', A_YEAR_AHEAD)}`)}`,
  }
  const { id } = json(['remember', 'Written in the future'], { env })

  expect(texts(json(['list']))).toEqual(['Written in the future', 'The parcel is late'])
  const doctor = run(['doctor'])
  expect([doctor.status, doctor.stdout]).toEqual([1, expect.stringContaining(id)])
})
