import type { Command } from 'commander'
import type { PersonExport } from '../../../core/govern/person/export.ts'
import type { Mention, PersonFindings } from '../../../core/govern/person/find.ts'
import {
  type PersonReceipt,
  type ScrubStatement,
  verifyReceipt,
} from '../../../model/audit/receipt.ts'
import { addConsentOptions, agrees, type ConsentFlags, mustAsk } from '../flags/consent.ts'
import { addPageOptions, examples, type PageFlags, repeated } from '../flags/options.ts'
import { outputIn } from '../input/files.ts'
import {
  describeItem,
  describePage,
  describeScope,
  inline,
  memories,
  paragraph,
} from '../output/describe.ts'
import { describeBytes, describeInferred, UNPINNED } from '../output/describe-governance.ts'
import { show, toJson, warn } from '../output/output.ts'
import { withMemory } from '../store/session.ts'

const FIND = 'person find u-81 --name "Alice Martin" --name alice@example.com'
const ERASE = 'person erase u-81 m4k2x9w7q1z8c3vb --yes > receipt.json'

export function addPerson(program: Command): void {
  const person = program
    .command('person')
    .description(
      "Handle a person's request to export, erase or restrict their data. Name them by their --user value.",
    )
    .addHelpText('after', examples(FIND, ERASE))
  const about = (name: string): Command =>
    person
      .command(name)
      .argument('<user>')
      .argument(
        '[ids...]',
        'memories listed by "person find" that you confirm are about the person',
      )

  addPageOptions(person.command('find'))
    .description("Count the person's memories, and list other memories that mention them.")
    .argument('<user>')
    .option('--name <name>', 'another name for the person; can be repeated', repeated)
    .addHelpText('after', examples(FIND))
    .action(
      async (
        user: string,
        { name, ...page }: PageFlags & { name?: string[] },
        command: Command,
      ) => {
        const options = { ...page, names: name }
        const found = await withMemory(command, {}, (memory) => memory.person.find(user, options))
        show(command, found, describeFindings)
      },
    )

  about('export')
    .description('Print everything stored about the person, as JSON.')
    .addHelpText('after', examples('person export u-81 > u-81.json'))
    .action(exportAll)

  addConsentOptions(about('erase'), 'only count what would be erased')
    .description("Permanently erase the person's memories, and print a signed receipt.")
    .option('--no-block', 'let the same text be saved again')
    .addHelpText('after', examples(ERASE))
    .action(erase)

  about('restrict')
    .description(
      "Keep the person's memories but block all reads and changes, and print a signed receipt.",
    )
    .option('--dry-run', 'only count what would be restricted')
    .addHelpText('after', examples('person restrict u-81 > receipt.json'))
    .action(async (user: string, ids: string[], { dryRun }: ConsentFlags, command: Command) => {
      const options = { ids, dryRun }
      deliver(
        await withMemory(command, {}, ({ person }) => person.restrict(user, options)),
        command,
      )
    })

  person
    .command('unrestrict')
    .description('End a restriction.')
    .argument('<user>')
    .addHelpText('after', examples('person unrestrict u-81'))
    .action(async (user: string, _flags: unknown, command: Command) => {
      const result = await withMemory(command, {}, ({ person }) => person.unrestrict(user))
      show(command, result, () => `The memories of ${inline(user)} are in use again.`)
    })

  person
    .command('verify')
    .description(
      'Check the signature of a receipt, or of the statement that "scrub --json" prints. Needs no store.',
    )
    .argument('<file>')
    .option('--key <key>', "the store's public key, from posture or a checkpoint")
    .addHelpText('after', examples('person verify receipt.json --key KEY'))
    .action(verify)
}

function describeFindings({ own, wrote, restricted, confirmed, ...page }: PersonFindings): string {
  const mention = (item: Mention): string =>
    `${describeItem(item)}\n  Mentions: ${item.names.map(inline).join(', ')}`
  const next =
    'Pass the ids of the memories that are about this person to export, erase or restrict.'
  const all = (items: Mention[]): string => [...items.map(mention), next].join('\n\n')
  return [
    `In their scope: ${memories(own)}. Written from there into wider scopes: ${wrote}.`,
    ...(restricted ? [`They are restricted. Mentions confirmed for that: ${confirmed}.`] : []),
    describePage(page, 'No other memory mentions them.', all),
  ].join('\n\n')
}

async function exportAll(
  user: string,
  ids: string[],
  _flags: unknown,
  command: Command,
): Promise<void> {
  const pages: PersonExport[] = []
  await withMemory(command, {}, async ({ person }) => {
    do pages.push(await person.export(user, { ids, limit: 1000, cursor: pages.at(-1)?.cursor }))
    while (pages.at(-1)?.cursor)
  })
  const withheld = pages[0]?.withheld ?? 0
  if (withheld > 0) warn(`An access rule keeps ${memories(withheld)} from this caller.`)
  show(command, { user, items: pages.flatMap(({ items }) => items), withheld }, toJson)
}

async function erase(
  user: string,
  ids: string[],
  flags: ConsentFlags & { block: boolean },
  command: Command,
): Promise<void> {
  const asks = mustAsk(flags, command, 'erasure')
  await withMemory(command, {}, async ({ person }) => {
    const run = (dryRun?: boolean) => person.erase(user, { ids, block: flags.block, dryRun })
    if (asks && !(await agrees(`${summary(await run(true))} This cannot be undone. Go on?`))) return
    const receipt = await run(flags.dryRun)
    deliver(receipt, command)
    if (receipt.kept > 0 && !receipt.dryRun) process.exitCode = 1
  })
}

/** A receipt is issued only once, so it is always printed in full. The summary goes to standard error. */
function deliver(receipt: PersonReceipt, command: Command): void {
  if (!receipt.dryRun) warn(summary(receipt))
  show(command, receipt, receipt.dryRun ? summary : toJson)
}

function summary(receipt: PersonReceipt): string {
  const { action, scope, derived, kept, keptBy, dryRun } = receipt
  const done = { erase: 'Erased', restrict: 'Restricted' }[action]
  const cited = derived > 0 ? ` (including ${derived} for quoting or citing a selected memory)` : ''
  return paragraph(
    `${dryRun ? `This would ${action}` : done} ${memories(receipt.memories)}${cited} for ${describeScope(scope)}.`,
    describeInferred(receipt),
    kept > 0 && `Not erased: ${memories(kept)}, because of ${keptBy.join(', ')}.`,
    receipt.memories + kept === 0 && 'Nothing is held there. Check the name and --store.',
    action === 'erase' && !dryRun && receipt.memories > 0 && describeBytes(receipt),
  )
}

async function verify(file: string, { key }: { key?: string }, command: Command): Promise<void> {
  const receipt = await outputIn<PersonReceipt | ScrubStatement>(file, 'person erase')
  const ok = verifyReceipt(receipt, { key })
  const genuine = (): string =>
    paragraph(
      `The receipt of ${receipt.at} is as it was signed.`,
      !key && UNPINNED,
      'user' in receipt && summary(receipt),
    )
  const fault = receipt.dryRun
    ? 'The receipt is of a dry run, in which nothing was done.'
    : 'The receipt was edited, or was not signed with that key.'
  show(command, { ok }, () => (ok ? genuine() : fault))
  if (!ok) process.exitCode = 1
}
