import type { Draft } from '../../model/memory/memory-input.ts'
import { readAgain } from '../extraction/queue.ts'
import type { Call } from '../gate/call.ts'
import type { Mutation } from '../gate/mutation.ts'
import type { BatchReads, LoadedBatch } from '../write/batch.ts'
import type { Correction } from '../write/prepare.ts'
import type { WriteResult } from '../write/results.ts'
import { ALL_OR_NOTHING, writing } from '../write/write.ts'
/** The mutation that saves a corrected or moved memory. The successor of a captured turn is queued for extraction. */
export async function successorChange(
  call: Call,
  draft: Draft,
  correction: Correction,
): Promise<Mutation<WriteResult, BatchReads, LoadedBatch>> {
  const write = await writing(call, [draft], ALL_OR_NOTHING, correction)
  return {
    ...write,
    async decide(loaded, soFar) {
      const { conclude, ...resolution } = await write.decide(loaded, soFar)
      const [successor] = resolution.changes.memories
      return {
        ...resolution,
        async conclude(tables) {
          if (successor && correction.kind === 'turn')
            await readAgain(tables, correction.id, successor.memory)
          return (await conclude(tables))[0] as WriteResult
        },
      }
    },
  }
}
