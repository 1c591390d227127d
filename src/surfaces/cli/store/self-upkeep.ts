import type { Command } from 'commander'
import type { Handle } from '../../../core/handle/handle.ts'
import { alarmInWords } from '../../../integrations/machine/upkeep-diary.ts'
import { AsknownError } from '../../../model/errors.ts'
import type { Identity } from '../../../model/identity.ts'
import { DEFAULT_TENANT } from '../../../model/scope.ts'
import { warn } from '../output/output.ts'
import { globalFlags, storeAddress } from './session.ts'
import { diaryOf } from './store-folder.ts'

/** Runs a local store's daily upkeep if it is due. A failure is only a warning. */
export async function upkeepIfDue(
  command: Command,
  as: (identity: Partial<Identity>) => Handle,
): Promise<void> {
  const { tenant = DEFAULT_TENANT } = globalFlags(command)
  const diary = diaryOf(storeAddress(command).location, tenant)
  try {
    if (diary?.isDue()) {
      // Record the run first, so that other processes do not start it too.
      diary.note(diary.alarm)
      const keeper = as({ actor: 'asknown', role: 'owner', purpose: undefined, scope: { tenant } })
      diary.note((await keeper.upkeep({ unattended: true })).alarm)
    }
    if (diary?.alarm) warn(alarmInWords(diary.alarm))
  } catch (error) {
    if (!(error instanceof AsknownError)) throw error
    warn(`The daily upkeep failed. ${error.message}`)
  }
}
