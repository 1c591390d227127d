import { once } from 'node:events'
import type { Command } from 'commander'
import { warn } from '../output/output.ts'

export interface ConsentFlags {
  yes?: boolean
  dryRun?: boolean
}

export function addConsentOptions(command: Command, dryRun?: string): Command {
  command.option('-y, --yes', 'do not ask first')
  return dryRun ? command.option('--dry-run', dryRun) : command
}

/** Whether to prompt before an irreversible action. Without a terminal, --yes is required. */
export function mustAsk({ yes, dryRun }: ConsentFlags, command: Command, deed: string): boolean {
  if (yes || dryRun) return false
  if (!process.stdin.isTTY) command.error(`error: ${deed} cannot be undone. Add --yes.`)
  return true
}

export async function confirms(message: string): Promise<boolean> {
  const { confirm } = await import('@clack/prompts')
  const answer = await answered(confirm({ message, initialValue: false, output: process.stderr }))
  return answer === true
}

/** Like `confirms`, but declining sets exit code 1. */
export async function agrees(message: string): Promise<boolean> {
  if (await confirms(message)) return true
  warn('Nothing was changed.')
  process.exitCode = 1
  return false
}

/** The passphrase is never an argument, since other users can see arguments in the process list. */
export async function passphraseFor(command: Command, { twice = false } = {}): Promise<string> {
  const given = process.env.ASKNOWN_PASSPHRASE
  if (given) return given
  if (!process.stdin.isTTY) command.error('error: put the passphrase in ASKNOWN_PASSPHRASE.')
  const { password } = await import('@clack/prompts')
  const ask = (message: string) => answered(password({ message, output: process.stderr }))
  const first = await ask('Passphrase')
  if (typeof first !== 'string') command.error('error: no passphrase was given.')
  if (twice && first !== (await ask('Once more')))
    command.error('error: the two passphrases differ.')
  return first
}

/** A prompt never resolves if standard input ends, so also resolve when the process is about to exit. */
function answered(prompt: Promise<unknown>): Promise<unknown> {
  return Promise.race([prompt, once(process, 'beforeExit')])
}
