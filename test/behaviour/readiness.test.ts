import { expect, inject, it, vi } from 'vitest'
import { openServer } from '../support/server.ts'
import { behindTheGate, failure } from '../support/store.ts'

it.skipIf(inject('remote'))('is ready just while a recall can be logged', async () => {
  const { url, address, owner } = await openServer()
  const becomes = (status) =>
    vi.waitUntil(async () => (await fetch(`${url}/readyz`)).status === status, { timeout: 60_000 })
  await owner().remember('tea')
  const [refuse, allow] = address.schema
    ? [
        'alter table events add constraint broken check (false) not valid',
        'alter table events drop constraint broken',
      ]
    : [
        "create trigger broken before insert on events begin select raise(abort, 'no'); end",
        'drop trigger broken',
      ]
  await behindTheGate(address, 'audit', refuse)
  await failure(owner().recall('tea'), 'UNAVAILABLE')
  await becomes(503)
  await behindTheGate(address, 'audit', allow)
  await becomes(200)
  expect(await owner().audit.verify()).toMatchObject({ ok: true, size: 1 })
})
