import { expect, it } from 'vitest'
import { mapPaced } from '../../src/model/pace.ts'
import { Shares } from '../../src/storage/sql/shares.ts'

it('lets other work in while it maps a long list', async () => {
  let isServed = false
  setImmediate(() => {
    isServed = true
  })
  function* untilServed() {
    while (!isServed) yield 1
  }
  expect(await mapPaced(untilServed(), (one) => one + 1)).toContain(2)
})

it("has a tenant's work wait for its own, and not for another's", async () => {
  const shares = new Shares(1)
  const started = []
  const run = (tenant, name) => shares.run(tenant, () => new Promise(() => started.push(name)))
  for (const [tenant, name] of [
    ['a', 'first'],
    ['a', 'second'],
    ['b', 'other'],
  ])
    run(tenant, name)
  await new Promise(setImmediate)
  expect(started).toEqual(['first', 'other'])
})
