import type { Command } from 'commander'
import type { AccessRule } from '../../../core/govern/rules/policy.ts'
import { ROLES, type Role } from '../../../model/identity.ts'
import { KINDS, type Kind } from '../../../model/memory/memory.ts'
import { ORIGINS, type Origin } from '../../../model/origin.ts'
import { ACTIONS, type Action, type Callers } from '../../../model/rules/rule.ts'
import type { Scope } from '../../../model/scope.ts'
import { timeFlag } from '../flags/moment.ts'
import { examples, oneOf, repeated, severalOf } from '../flags/options.ts'
import {
  addCoverageOptions,
  addListAndEnd,
  type CoverageFlags,
  coverageOf,
  describeEffect,
} from '../flags/rule-flags.ts'
import { pairOf } from '../flags/values.ts'
import { describeScope, inline } from '../output/describe.ts'
import { anyOf, describeCoverage } from '../output/describe-governance.ts'
import { show } from '../output/output.ts'
import { expectNoWriterAsActor, globalFlags, withTenant, workingScope } from '../store/session.ts'

interface RuleFlags extends CoverageFlags {
  action: Action[]
  forActor?: string[]
  forRole?: Role[]
  forPurpose?: string[]
  exceptActor?: string[]
  exceptRole?: Role[]
  exceptPurpose?: string[]
  shareWith?: Scope
  expires?: string
}

interface ExplainFlags {
  role: Role
  kind?: Kind
  tag?: string[]
  origin?: Origin
  private?: boolean
}

const DENY = 'policy deny health --action read --tag health --except-purpose care'
const ALLOW = 'policy allow nurse --action read --private --for-actor nurse --expires "in 2 weeks"'
const SHARE = 'policy allow handbook --action read --project docs --share-with project=shop'
const EXPLAIN = 'policy explain read m4k2x9w7q1z8c3vb --actor claude --user alice'

export function addPolicy(program: Command): void {
  const policy = program
    .command('policy')
    .description('Manage access rules. The scope flags say which memories a rule covers.')
    .addHelpText('after', examples(DENY, EXPLAIN))

  ruleCommand(policy, 'deny')
    .description('Forbid something, whatever a role or another rule allows.')
    .addHelpText('after', examples(DENY))
  ruleCommand(policy, 'allow')
    .description('Let someone read or write more than their role does.')
    .option(
      '--share-with <field=value>',
      'callers in this scope read the memories too; can be repeated',
      (pair: string, earlier: Scope = {}) => ({
        ...earlier,
        ...Object.fromEntries([pairOf(pair)]),
      }),
    )
    .addHelpText('after', examples(ALLOW, SHARE))

  addListAndEnd(policy, {
    list: (memory, page) => memory.policy.list(page),
    end: (memory, name) => memory.policy.remove(name),
    describe,
    ending: 'remove',
    example: 'health',
  })

  policy
    .command('explain')
    .description(
      'Explain why a request would be allowed or denied. --actor, --purpose and the scope flags describe its caller.',
    )
    .argument('<action>', ACTIONS.join(', '), oneOf(ACTIONS))
    .argument('[id]', 'the memory (default: a hypothetical memory that the flags describe)')
    .option('--role <role>', ROLES.join(', '), oneOf(ROLES), 'agent')
    .option('--kind <kind>', 'the kind of that memory', oneOf(KINDS))
    .option('--tag <tag>', 'a tag of that memory; can be repeated', repeated)
    .option('--origin <origin>', 'the origin of that memory', oneOf(ORIGINS))
    .option('--private', 'that memory is private')
    .addHelpText('after', examples(EXPLAIN, 'policy explain write --role reader --tag health'))
    .action(explain)
}

function ruleCommand(policy: Command, effect: AccessRule['effect']): Command {
  const command = policy
    .command(effect)
    .argument('<name>', "the rule's name; an existing rule with this name is replaced")
    .requiredOption(
      '--action <action>',
      `${ACTIONS.join(', ')}; can be repeated`,
      severalOf(ACTIONS),
    )
  for (const [side, words] of [
    ['for', 'only for'],
    ['except', 'not for'],
  ]) {
    command
      .option(`--${side}-actor <name>`, `${words} this actor; can be repeated`, repeated)
      .option(`--${side}-role <role>`, `${words} this role; can be repeated`, severalOf(ROLES))
      .option(`--${side}-purpose <label>`, `${words} this purpose; can be repeated`, repeated)
  }
  return addCoverageOptions(command)
    .option('--expires <time>', 'when the rule expires')
    .action(async (name: string, flags: RuleFlags) => {
      const options = {
        effect,
        actions: flags.action,
        who: callers(flags.forActor, flags.forRole, flags.forPurpose),
        except: callers(flags.exceptActor, flags.exceptRole, flags.exceptPurpose),
        ...coverageOf(flags, command),
        ...(flags.shareWith && { sharedWith: flags.shareWith }),
        expiresAt: await timeFlag(flags.expires, '--expires', command),
      }
      const rule = await withTenant(command, async (memory) => {
        await expectNoWriterAsActor(command, memory, '--for-actor')
        return memory.policy.add(name, options)
      })
      show(command, rule, () => `Made ${describe(rule)}\n${describeEffect(rule)}`)
    })
}

function callers(actors?: string[], roles?: Role[], purposes?: string[]): Callers | undefined {
  return (actors ?? roles ?? purposes) && { actors, roles, purposes }
}

async function explain(
  action: Action,
  id: string | undefined,
  { role, tag: tags, ...described }: ExplainFlags,
  command: Command,
): Promise<void> {
  const { actor = 'anyone', purpose } = globalFlags(command)
  const identity = { actor, role, purpose, scope: workingScope(command, 'read') }
  const isDescribed = tags !== undefined || Object.keys(described).length > 0
  const request = { identity, action, id, memory: isDescribed ? { ...described, tags } : undefined }
  const found = await withTenant(command, (memory) => memory.policy.explain(request), {
    actor: 'cli',
    purpose: undefined,
  })
  show(
    command,
    found,
    ({ allowed, reason }) =>
      `${allowed ? 'Allowed' : 'Denied'}. ${reason}\nAsked as ${role} ${inline(actor)}, in: ${describeScope(identity.scope)}.`,
  )
}

function describe(rule: AccessRule): string {
  const { name, effect, actions, who, except, sharedWith, expiresAt } = rule
  const whom = ({ actors, roles, purposes }: Callers): string =>
    [anyOf('actor', actors), anyOf('role', roles), anyOf('purpose', purposes)]
      .filter(Boolean)
      .join(' with ')
  const parts = [
    `${inline(name)}: ${effect} ${actions.join(', ')} on ${describeCoverage(rule)}`,
    who ? `for ${whom(who)}` : 'for everyone',
    except && `except ${whom(except)}`,
    sharedWith && `shared with ${describeScope(sharedWith)}`,
    expiresAt && `until ${expiresAt}`,
  ]
  return parts.filter(Boolean).join(', ')
}
