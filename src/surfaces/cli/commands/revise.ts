import type { Command } from 'commander'
import { addMemoryOptions, inputOf, type MemoryFlags } from '../flags/memory-flags.ts'
import { examples } from '../flags/options.ts'
import { paragraph } from '../output/describe.ts'
import { describeChange, remarksOn } from '../output/describe-write.ts'
import { show } from '../output/output.ts'
import { withMemory } from '../store/session.ts'

export function addCorrect(program: Command): void {
  const command = program
    .command('correct')
    .description(
      'Void a memory that was wrong, and save the correct text with the same scope and dates.',
    )
    .argument('<id>')
  addMemoryOptions(command)
    .addHelpText(
      'after',
      examples(
        'correct m4k2x9w7q1z8c3vb "The API listens on port 8081"',
        'correct m4k2x9w7q1z8c3vb "I moved to Lyon" --claim home.city=Lyon --valid-from 2026-10-08',
      ),
    )
    .action(correct)
}

async function correct(
  id: string,
  words: string[],
  flags: MemoryFlags,
  command: Command,
): Promise<void> {
  const input = await inputOf(words, flags, command)
  await withMemory(command, {}, async (memory) => {
    const result = await memory.correct(id, input)
    const dropsClaims = !input.claims && (await memory.why(id)).claims.length > 0
    const remarks = await remarksOn(result, input, memory)
    show(command, result, () =>
      paragraph(
        `Corrected ${id} with ${result.id}.`,
        dropsClaims && 'The old claims are void too, and no --claim took their place.',
        remarks,
      ),
    )
  })
}

export function addRetract(program: Command): void {
  program
    .command('retract')
    .description('Take a memory out of use. It stays in the history; to erase it, use "forget".')
    .argument('<id>')
    .option('--void', 'the memory was never true, so restore what it replaced')
    .addHelpText('after', examples('retract m4k2x9w7q1z8c3vb', 'retract m4k2x9w7q1z8c3vb --void'))
    .action(async (id: string, flags: { void?: boolean }, command: Command) => {
      const mode = flags.void ? 'void' : 'withdraw'
      const result = await withMemory(command, {}, (memory) => memory.retract(id, { mode }))
      show(command, result, describeChange)
    })
}

export function addConfirm(program: Command): void {
  program
    .command('confirm')
    .description('Vouch for a memory, which raises the trust of the agent that wrote it.')
    .argument('<id>')
    .addHelpText('after', examples('confirm m4k2x9w7q1z8c3vb'))
    .action(async (id: string, _flags: unknown, command: Command) => {
      const result = await withMemory(command, {}, (memory) => memory.confirm(id))
      show(command, result, () => `Confirmed. ${describeChange(result)}`)
    })
}
