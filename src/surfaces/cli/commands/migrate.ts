import type { Command } from 'commander'
import { examples } from '../options.ts'
import { show } from '../output.ts'
import { storeAddress } from '../session.ts'

export function addMigrate(program: Command): void {
  program
    .command('migrate')
    .description("Create the store's tables, or bring them to this release's format.")
    .addHelpText('after', examples('migrate --store postgres://admin@db/app'))
    .action(async (_flags: unknown, command: Command) => {
      const { migrate } = await import('../../../core/upkeep/migrate.ts')
      await migrate(storeAddress(command))
      show(command, { ok: true }, () => 'The store and its audit log are up to date.')
    })
}
