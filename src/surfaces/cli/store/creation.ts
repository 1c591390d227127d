import type { Command } from 'commander'
import type { Expected } from '../../../core/presence.ts'

/** The commands that fill a store or set one up. Any other refuses a location that holds none. */
const CREATE_A_STORE = [
  'init',
  'remember',
  'capture',
  'import',
  'episodes record',
  'keys define',
  'pages define',
  'patterns add',
  'policy allow',
  'policy deny',
  'retention add',
  'tokens create',
  'models install',
  'mcp',
  'serve',
]

/** A user may switch memory off before its first use. The hooks read the same variable, typo and all. */
const CREATE_THE_STORE_OF_THE_ENVIRONMENT = ['on', 'off']

/** It starts a new log for a store that has lost its own. */
const CREATES_A_LOG = 'audit adopt'

/**
 * In a mistyped tenant these would report that all is erased, held, exported or sound. A plain read
 * is not among them: an application asks about a new tenant before it has saved anything there.
 */
const ACT_ON_A_TENANT = ['person', 'forget', 'holds', 'actors', 'retention', 'export']
const CHECK_A_TENANT = ['audit', 'doctor', 'upkeep', 'posture']

/** What a command must find. The default location cannot be mistyped, so any command may create it. */
export function partsExpectedBy(command: Command): Required<Expected> {
  const name = namesOf(command).join(' ')
  const isOfEnvironment = command.getOptionValueSourceWithGlobals('store') === 'env'
  const setsUp = isOfEnvironment && CREATE_THE_STORE_OF_THE_ENVIRONMENT.includes(name)
  if (setsUp || CREATE_A_STORE.includes(name)) return { store: false, log: false }
  const { store, audit } = command.optsWithGlobals()
  return { store: store !== undefined, log: audit !== undefined && name !== CREATES_A_LOG }
}

/** Where a command must find the tenant that it was given, if anywhere. */
export function tenantExpectedBy(command: Command): 'in store' | 'in store or log' | undefined {
  const names = namesOf(command)
  const [group = ''] = names
  if (CREATE_A_STORE.includes(names.join(' '))) return undefined
  if (ACT_ON_A_TENANT.includes(group)) return 'in store'
  return CHECK_A_TENANT.includes(group) ? 'in store or log' : undefined
}

function namesOf(command: Command): string[] {
  return command.parent ? [...namesOf(command.parent), command.name()] : []
}
