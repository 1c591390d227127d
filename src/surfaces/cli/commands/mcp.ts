import type { Command } from 'commander'
import type { Handle } from '../../../core/handle/handle.ts'
import { rootAround } from '../../../integrations/git/git.ts'
import { scopeIn } from '../../../integrations/git/project.ts'
import type { Identity } from '../../../model/identity.ts'
import { SCOPE_FIELDS, type ScopeField } from '../../../model/scope.ts'
import { HOUR } from '../../../model/time.ts'
import type { PartiesFor } from '../../mcp/server.ts'
import { examples, severalOf } from '../flags/options.ts'
import { follow } from '../project/follow.ts'
import { upkeepIfDue } from '../store/self-upkeep.ts'
import {
  type Backend,
  givenScope,
  globalFlags,
  storeAddress,
  withHandles,
} from '../store/session.ts'
import { followingOf, switchesOf } from '../store/store-folder.ts'

/** Milliseconds before the first upkeep check, so that the host gets its tool list first. */
const FIRST_LOOK = 2000

interface Flags {
  allowAcross?: ScopeField[]
}

export function addMcp(program: Command): void {
  program
    .command('mcp')
    .description('Serve MCP over stdio, as an agent with the scope and actor that the flags give.')
    .option(
      '--allow-across <field>',
      "let the agent drop user or project from a write's scope, to share it more widely",
      severalOf(SCOPE_FIELDS),
    )
    .addHelpText(
      'after',
      examples('mcp --actor claude', 'mcp --store ~/memory --user alice --global'),
    )
    .action(serve)
}

async function serve({ allowAcross }: Flags, command: Command): Promise<void> {
  const { serveOverStdio } = await import('../../mcp/stdio.ts')
  const { actor = 'mcp', global: isGlobal } = globalFlags(command)
  const switches = switchesOf(storeAddress(command).location)
  const given = givenScope(command)
  const work = async (
    as: (identity: Partial<Identity>) => Handle,
    store: Backend,
  ): Promise<void> => {
    const partiesFor: PartiesFor = async (root, purpose) => {
      const checkout = root ?? (process.env.CLAUDE_PROJECT_DIR || process.cwd())
      const scope = isGlobal ? given : scopeIn(checkout, given, purpose)
      switches.expectOn(scope.project)
      const top = rootAround(checkout)
      const following = followingOf(storeAddress(command).location, scope)
      if (top && following.isBehind(top)) await follow({ root: top, scope, following }, as, store)
      const { role = 'owner' } = (await store.bearer?.()) ?? {}
      return {
        memory: as({ actor, role: 'agent', scope, checkout, allowAcross }),
        reviewer:
          role === 'owner' ? as({ actor: `user via ${actor}`, role, scope, checkout }) : undefined,
      }
    }
    // Validate the flags at startup instead of failing every call.
    as({ actor, role: 'agent', allowAcross })
    const look = (): Promise<void> => upkeepIfDue(command, as)
    const timers = [setTimeout(look, FIRST_LOOK).unref(), setInterval(look, HOUR).unref()]
    await serveOverStdio(partiesFor).finally(() => timers.forEach(clearTimeout))
  }
  await withHandles(command, work, { background: true })
}
