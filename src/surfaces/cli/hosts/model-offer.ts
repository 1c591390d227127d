import type { Command } from 'commander'
import { PRESETS, presetNamed } from '../../../integrations/models/known-models.ts'
import { AsknownError } from '../../../model/errors.ts'
import { confirms } from '../flags/consent.ts'
import { installChoice } from '../store/install-choice.ts'
import { choiceFileOf, chosenModels } from '../store/model-choice.ts'
import { globalFlags, storeAddress } from '../store/session.ts'

const OFFER = `With a model (${PRESETS.local.megabytes} MB, for English), memories are also found by their meaning.`

/**
 * Offers to download the default embedder if the store has no model, and returns a note for the user.
 * During `init` (`isSetUp`), `--yes` or a preset in `--models` downloads it without asking.
 */
export async function offerModel(
  command: Command,
  { yes, isSetUp }: { yes?: boolean | undefined; isSetUp?: boolean },
): Promise<string | undefined> {
  const { location } = storeAddress(command)
  const { models } = globalFlags(command)
  const file = choiceFileOf(location)
  const asked = isSetUp ? presetNamed(models?.toLowerCase()) : undefined
  if (!file || (!asked && (models || (await chosenModels(undefined, location))))) return undefined
  if (!asked && !(yes && isSetUp)) {
    if (yes || !process.stdin.isTTY) return `${OFFER} To get it, run: asknown models install`
    if (!(await confirms(`${OFFER} Download it?`))) return undefined
  }
  try {
    await installChoice(command, asked ?? 'local', file)
    return 'The model is ready.'
  } catch (error) {
    if (!(error instanceof AsknownError)) throw error
    return `${error.message} To try again, run: asknown models install`
  }
}
