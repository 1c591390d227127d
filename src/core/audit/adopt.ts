import * as z from 'zod'
import { genesis } from '../../model/audit/chain.ts'
import { operation } from '../gate/operation.ts'
import { commitmentsOf } from './discrepancies.ts'

/** For a store whose audit log is permanently lost. The new log records the adoption. */
export const adopt = operation({
  name: 'audit.adopt',
  summary: 'Replace a lost audit log with this log',
  args: [],
  permission: 'administer',
  despiteLog: true,
  input: z.strictObject({}),
  output: z.object({ adopted: z.boolean() }),
  async run(_, call) {
    const { tenant } = call.caller
    const logHead = await call.read(async ({ state }) => state.logHead)
    if (await call.runtime.log.read(tenant, ({ events }) => events.includes(logHead))) {
      return { adopted: false }
    }
    // The memories' commitments were lost with the old log, so record new ones for their current contents.
    const stored = await commitmentsOf(call)
    await call.commit(async ({ state }) => {
      state.logHead = genesis(tenant)
      call.record({
        abandoned: logHead,
        memories: [...stored.keys()],
        commitments: [...stored.values()],
      })
    })
    await call.ledger.catchUp(tenant)
    await call.recorder.settle(tenant)
    return { adopted: true }
  },
})
