import type { Command } from 'commander'
import type { BackupReport } from '../../../core/backup/backup.ts'
import type { RestoredTenant } from '../../../core/backup/restore.ts'
import type { Checkpoint } from '../../../model/audit/checkpoint.ts'
import {
  addConsentOptions,
  agrees,
  type ConsentFlags,
  mustAsk,
  passphraseFor,
} from '../flags/consent.ts'
import { examples, repeated } from '../flags/options.ts'
import { outputIn, textIn } from '../input/files.ts'
import { columns, counted, inline, memories, paragraph } from '../output/describe.ts'
import { describeBytes } from '../output/describe-governance.ts'
import { show } from '../output/output.ts'
import { expectWholeStore, globalFlags, storeAddress } from '../store/session.ts'

interface BackupFlags {
  recipient?: string[]
  passphrase?: boolean
}

interface RestoreFlags extends ConsentFlags {
  identity?: string
  passphrase?: boolean
  ledger?: string[]
  checkpoint?: string[]
}

export function addBackup(program: Command): void {
  program
    .command('backup')
    .description('Write the whole store and its audit log to one file, while it is in use.')
    .argument('<file>')
    .option('--recipient <key>', 'encrypt it for this age public key; can be repeated', repeated)
    .option(
      '--passphrase',
      'encrypt with a passphrase, prompted for or read from ASKNOWN_PASSPHRASE',
    )
    .addHelpText('after', examples('backup memory.backup', 'backup memory.backup.age --passphrase'))
    .action(async (file: string, flags: BackupFlags, command: Command) => {
      expectWholeStore(command)
      const hasPassphrase = flags.passphrase ?? (process.env.ASKNOWN_PASSPHRASE && !flags.recipient)
      const { backup } = await import('../../../core/backup/backup.ts')
      const report = await backup({
        ...storeAddress(command),
        file,
        recipients: flags.recipient,
        passphrase: hasPassphrase ? await passphraseFor(command, { twice: true }) : undefined,
        actor: globalFlags(command).actor ?? 'cli',
      })
      show(command, report, describeBackup)
    })
}

export function addRestore(program: Command): void {
  addConsentOptions(program.command('restore'))
    .description('Replace the store with a backup, and repeat the erasures made since.')
    .argument(
      '[file]',
      'the backup; omit it if you have already put an old copy of the store in place',
    )
    .option('--identity <file>', 'the age identity file that decrypts the backup')
    .option(
      '--passphrase',
      'decrypt with a passphrase, prompted for or read from ASKNOWN_PASSPHRASE',
    )
    .option(
      '--ledger <file>',
      'a saved audit export with the erasures to repeat; repeat for each tenant',
      repeated,
    )
    .option(
      '--checkpoint <file>',
      'a checkpoint that the log must reach; can be repeated',
      repeated,
    )
    .addHelpText(
      'after',
      examples(
        'restore memory.backup',
        'restore --ledger audit.jsonl --checkpoint checkpoint.json',
      ),
    )
    .action(run)
}

async function run(file: string | undefined, flags: RestoreFlags, command: Command): Promise<void> {
  expectWholeStore(command)
  const question = 'All that the store has learned since the backup will be lost. Go on?'
  if (file && mustAsk(flags, command, 'a restore') && !(await agrees(question))) return
  const { restore } = await import('../../../core/backup/restore.ts')
  const checkpoints = (flags.checkpoint ?? []).map((one) =>
    outputIn<Checkpoint>(one, 'audit checkpoint'),
  )
  const result = await restore({
    checkpoints: await Promise.all(checkpoints),
    ...storeAddress(command),
    file,
    identity: flags.identity && (await textIn(flags.identity)),
    passphrase: flags.passphrase
      ? await passphraseFor(command)
      : process.env.ASKNOWN_PASSPHRASE || undefined,
    ledgers: flags.ledger,
    actor: globalFlags(command).actor ?? 'cli',
  })
  show(command, result, ({ tenants, newSigningKey }) =>
    [
      ...tenants.map(describeRestored),
      ...(newSigningKey
        ? [
            `The backup's signing key was retired. The new one is ${newSigningKey}. Make a new backup.`,
          ]
        : []),
    ].join('\n\n'),
  )
  if (result.tenants.some(({ altered, rulesLost }) => altered + rulesLost > 0)) process.exitCode = 1
}

function describeBackup({ file, encrypted, needsSecret, tenants }: BackupReport): string {
  return paragraph(
    `Wrote ${file}, ${encrypted ? 'encrypted with age' : 'not encrypted'}.`,
    columns(
      tenants.map((one) => [one.tenant, memories(one.memories), counted(one.events, 'event')]),
    ),
    needsSecret && "To restore it you will need the store's secret, which is not in it.",
  )
}

function describeRestored(restored: RestoredTenant): string {
  const { tenant, erased, amended, lost, knownUntil, rulesLost, undosLost, altered } = restored
  return paragraph(
    `Restored the tenant ${inline(tenant)}: ${memories(restored.memories)}.`,
    `Erased again: ${memories(erased)}. Retracted, replaced or archived again: ${restored.revised}. Rules made or ended again: ${amended}.`,
    knownUntil
      ? `Erasures after ${knownUntil} are not known here. If there were any, restore with a newer --ledger.`
      : "This is based on the store's own audit log. If that log is an old copy too, restore with a newer --ledger.",
    lost > 0 && `Lost, since they are in the audit log but not in the backup: ${memories(lost)}.`,
    rulesLost > 0 && `The ledger has no text of ${counted(rulesLost, 'rule')}: make each again.`,
    undosLost > 0 &&
      `Actors were undone ${counted(undosLost, 'time')} since the backup: undo them again.`,
    altered > 0 &&
      `Different from the audit log: ${memories(altered)}. See: asknown audit verify --deep`,
    erased > 0 && describeBytes(restored),
  )
}
