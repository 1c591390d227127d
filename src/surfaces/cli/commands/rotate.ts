import type { Command } from 'commander'
import type { RotateOptions } from '../../../core/backup/rotate.ts'
import { examples } from '../flags/options.ts'
import { paragraph } from '../output/describe.ts'
import { show } from '../output/output.ts'
import { expectWholeStore, globalFlags, storeAddress } from '../store/session.ts'

export function addRotate(program: Command): void {
  const rotate = program
    .command('rotate')
    .description("Change the store's secret or its signing key.")
    .addHelpText('after', examples('rotate secret', 'rotate signing-key'))

  rotate
    .command('secret')
    .description('Put a new secret in the key file, or change to the one in ASKNOWN_NEW_SECRET.')
    .addHelpText('after', examples('rotate secret'))
    .action(async (_flags: unknown, command: Command) => {
      const { rotateSecret } = await import('../../../core/backup/rotate.ts')
      show(command, await rotateSecret(optionsOf(command)), ({ keyFile }) =>
        keyFile
          ? 'The secret is changed, and the key file has the new one.'
          : paragraph(
              'The secret is changed. Give the new one to every process before it next starts.',
              'Make a new backup: restoring an older backup elsewhere needs the old secret.',
            ),
      )
    })

  rotate
    .command('signing-key')
    .description('Sign checkpoints and receipts with a new key. The older ones still verify.')
    .addHelpText('after', examples('rotate signing-key'))
    .action(async (_flags: unknown, command: Command) => {
      const { rotateSigningKey } = await import('../../../core/backup/rotate.ts')
      show(command, await rotateSigningKey(optionsOf(command)), ({ key }) =>
        paragraph(
          `The public key is now ${key}.`,
          'Restart the processes that have the store open, and make a new backup.',
        ),
      )
    })
}

function optionsOf(command: Command): RotateOptions {
  expectWholeStore(command)
  return { ...storeAddress(command), actor: globalFlags(command).actor ?? 'cli' }
}
