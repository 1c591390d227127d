import { Socket } from 'node:net'
import { expect, it, onTestFinished, vi } from 'vitest'
import { openStore } from '../support/store.ts'

it('opens no connection', async () => {
  const refuse = () => expect.unreachable('a connection was opened')
  const spies = [
    vi.spyOn(Socket.prototype, 'connect').mockImplementation(refuse),
    vi.spyOn(globalThis, 'fetch').mockImplementation(refuse),
  ]
  onTestFinished(() => vi.restoreAllMocks())
  const memory = (await openStore()).owner()
  const { id } = await memory.remember({
    text: 'see https://example.com/page',
    ref: 'https://example.com',
  })
  await memory.recall('the page from last week')
  await memory.forget({ ids: [id] })
  await memory.doctor()
  for (const spy of spies) expect(spy).not.toHaveBeenCalled()
})
