import type { Command } from 'commander'
import type { Expected } from '../../../core/presence.ts'

/** The commands that may create a store. All others refuse a location that has no store. */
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

/**
 * These may create the store in ASKNOWN_STORE, so that memory can be switched off before its first
 * use. A typo is harmless here, because the hooks read the same variable.
 */
const CREATE_THE_STORE_OF_THE_ENVIRONMENT = ['on', 'off']

/** This command starts a new audit log for a store that has lost its log. */
const CREATES_A_LOG = 'audit adopt'

/**
 * With a mistyped tenant, these commands would falsely report success, so they require the tenant to exist. Plain reads
 * do not, because an application may query a new tenant before saving anything there.
 */
const ACT_ON_A_TENANT = ['person', 'forget', 'holds', 'actors', 'retention', 'export']
const CHECK_A_TENANT = ['audit', 'doctor', 'upkeep', 'posture']

/**
 * Whether the store and the audit log must already exist. Any command may create the default location,
 * which cannot be mistyped.
 */
export function partsExpectedBy(command: Command): Required<Expected> {
  const name = namesOf(command).join(' ')
  const isOfEnvironment = command.getOptionValueSourceWithGlobals('store') === 'env'
  const setsUp = isOfEnvironment && CREATE_THE_STORE_OF_THE_ENVIRONMENT.includes(name)
  if (setsUp || CREATE_A_STORE.includes(name)) return { store: false, log: false }
  const { store, audit } = command.optsWithGlobals()
  return { store: store !== undefined, log: audit !== undefined && name !== CREATES_A_LOG }
}

/** Where the given tenant must already exist for this command. Undefined if it need not exist. */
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
