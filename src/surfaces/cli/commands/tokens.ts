import type { Command } from 'commander'
import type { Handle } from '../../../core/handle/handle.ts'
import type { NewToken, TokenRecord } from '../../../core/tokens/tokens.ts'
import { ROLES, type Role } from '../../../model/identity.ts'
import { SCOPE_FIELDS, type ScopeField } from '../../../model/scope.ts'
import { timeFlag } from '../flags/moment.ts'
import { addPageOptions, examples, oneOf, type PageFlags, severalOf } from '../flags/options.ts'
import { describePage, describeScope, inline, paragraph } from '../output/describe.ts'
import { show, warn } from '../output/output.ts'
import { givenScope, globalFlags, withTenant } from '../store/session.ts'

interface Flags {
  role: Role
  expires?: string
  narrow?: ScopeField[]
  allowAcross?: ScopeField[]
}

const CREATE = 'tokens create --role agent --actor claude --user alice'

export function addTokens(program: Command): void {
  const token = program
    .command('tokens')
    .alias('token')
    .description('Manage the tokens that a server of this store accepts.')
    .addHelpText('after', examples(CREATE, 'tokens list'))

  token
    .command('create')
    .description(
      'Make a token for the actor, scope and purpose that the flags give, and print it once.',
    )
    .requiredOption('--role <role>', ROLES.join(', '), oneOf(ROLES))
    .option('--expires <time>', 'a date, or words such as "in 30 days" (default: in 90 days)')
    .option(
      '--narrow <field>',
      'let a request set this field of the scope; can be repeated (default: project, unless --project or --global is given)',
      severalOf(SCOPE_FIELDS),
    )
    .option(
      '--allow-across <field>',
      "let an agent drop user or project from a write's scope, to share it more widely",
      severalOf(SCOPE_FIELDS),
    )
    .addHelpText(
      'after',
      examples(CREATE, 'tokens create --role agent --actor shop --narrow user --json'),
    )
    .action(create)

  addPageOptions(token.command('list').description('Show the tokens that are not revoked.'))
    .addHelpText('after', examples('tokens list'))
    .action(async (flags: PageFlags, command: Command) => {
      const page = await withTenant(command, ({ tokens }) => tokens.list(flags))
      show(command, page, () =>
        describePage(page, 'There are no tokens.', (items) => items.map(describe).join('\n')),
      )
    })

  token
    .command('revoke')
    .description('Revoke a token immediately, on every server.')
    .argument('<id>')
    .addHelpText('after', examples('tokens revoke t4k2x9w7q1z8c3vb'))
    .action(async (id: string, _flags: unknown, command: Command) => {
      show(
        command,
        await withTenant(command, ({ tokens }) => tokens.revoke(id)),
        () => `Revoked ${id}.`,
      )
    })
}

async function create({ expires, ...flags }: Flags, command: Command): Promise<void> {
  const { actor, purpose, project, global: isGlobal } = globalFlags(command)
  if (actor === undefined) command.error('error: say whose token it is, with --actor.')
  // By default a request may set the project, since coding agents and the command line send their repository's.
  const narrow: ScopeField[] =
    flags.narrow ?? (isGlobal || project !== undefined ? [] : ['project'])
  const expiresAt = await timeFlag(expires, '--expires', command)
  const make = ({ tokens }: Handle): Promise<NewToken> =>
    tokens.create({ ...flags, actor, purpose, narrow, scope: givenScope(command), expiresAt })
  const made = await withTenant(command, make, { actor: 'cli', purpose: undefined })
  if (!globalFlags(command).json)
    warn(paragraph(describe(made), 'Keep the token now, since it cannot be shown again:'))
  show(command, made, () => made.token)
}

function describe({ id, actor, role, scope, purpose, narrow, expiresAt }: TokenRecord): string {
  const terms = [
    describeScope(scope),
    narrow.length > 0 && `may set ${narrow.join(' and ')}`,
    purpose && `for ${purpose}`,
    `until ${expiresAt}`,
  ]
  return `${id}: ${inline(actor)} as ${role} (${terms.filter(Boolean).join('; ')})`
}
