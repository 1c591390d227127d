import { isFault, messageOf } from '../../../model/errors.ts'
import { counted } from '../output/describe.ts'
import { warn } from '../output/output.ts'
import type { Backend } from './session.ts'
/** The turns are already saved, so a model failure is only a warning. */
export async function extractPending(store: Backend): Promise<void> {
  try {
    const { pending } = await store.work({ only: 'extraction' })
    if (pending > 0)
      warn(`Still waiting for the extractor: ${counted(pending, 'turn')}. See "asknown doctor".`)
  } catch (error) {
    if (!isFault(error)) throw error
    warn(`${messageOf(error)} To try again, run: asknown reprocess`)
  }
}
