import type { Command } from 'commander'
import { examples } from '../flags/options.ts'
import { show } from '../output/output.ts'
import { expectWholeStore, storeAddress } from '../store/session.ts'

export function addMigrate(program: Command): void {
  program
    .command('migrate')
    .description("Create the store's tables, or bring them to this release's format.")
    .addHelpText('after', examples('migrate --store postgres://admin@db/app'))
    .action(async (_flags: unknown, command: Command) => {
      expectWholeStore(command)
      const { migrate } = await import('../../../core/backup/migrate.ts')
      await migrate(storeAddress(command))
      show(command, { ok: true }, () => 'The store and its audit log are up to date.')
    })
}
