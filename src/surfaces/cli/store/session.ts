import { existsSync } from 'node:fs'
import type { Command } from 'commander'
import untildify from 'untildify'
import type { Address } from '../../../core/address.ts'
import type { Handle } from '../../../core/handle/handle.ts'
import type { Store } from '../../../core/store.ts'
import { projectFolderOf, rootAround } from '../../../integrations/git/git.ts'
import { scopeIn } from '../../../integrations/git/project.ts'
import { surroundingHost } from '../../../integrations/hosts/surrounding-host.ts'
import type { OpenOptions } from '../../../integrations/open.ts'
import type { Bearer } from '../../../model/credential.ts'
import { AsknownError } from '../../../model/errors.ts'
import type { Admit } from '../../../model/extraction/admission.ts'
import type { Identity } from '../../../model/identity.ts'
import { isPostgres, isServer } from '../../../model/location.ts'
import { DEFAULT_TENANT, type Scope, scopeAmong } from '../../../model/scope.ts'
import { MACHINE_ZONE } from '../../../model/zone.ts'
import { warn } from '../output/output.ts'
import { ProgressBar } from '../output/progress.ts'
import { partsExpectedBy, tenantExpectedBy } from './creation.ts'
import { chosenModels } from './model-choice.ts'
import { remoteAt } from './remote.ts'
import { defaultStore, folderOfStore, switchesOf } from './store-folder.ts'

/** The flags that every command takes. */
export interface GlobalFlags extends Scope {
  /** Each `--project`. Only `recall` takes more than one. */
  projects?: string[]
  store?: string
  token?: string
  audit?: string
  schema?: string
  connections?: number
  migrate?: boolean
  models?: string
  admit?: Admit
  actor?: string
  purpose?: string
  owner?: boolean
  global?: boolean
  json?: boolean
}

export function globalFlags(command: Command): GlobalFlags {
  return command.optsWithGlobals()
}

/** The host whose agent is running this command, as detected from the environment. Undefined with `--owner`. */
export function actingAgent(command: Command): string | undefined {
  return globalFlags(command).owner ? undefined : surroundingHost(process.env)
}

/** The working directory or, for an agent inside a submodule, the enclosing working tree. */
export function workingFolder(command: Command): string {
  if (actingAgent(command) === undefined) return process.cwd()
  const named = process.env.CLAUDE_PROJECT_DIR
  return projectFolderOf(process.cwd(), (root) => named !== undefined && root === rootAround(named))
}

/** Refuses agents. For commands that work directly on the store's files, and so bypass the role check. */
export function expectOwner(command: Command): void {
  if (actingAgent(command) === undefined) return
  throw new AsknownError('FORBIDDEN', `The role agent may not run ${command.name()}.`)
}

/** Refuses a server location. For commands that cannot run through the HTTP API. */
export function expectLocal(command: Command, why: string): void {
  if (isServer(storeAddress(command).location)) throw new AsknownError('INVALID_INPUT', why)
}

/** Refuses scope flags, which would suggest a limit that a whole-store command does not apply. */
export function expectWholeStore(command: Command): void {
  const [field] = Object.keys(givenScope(command))
  if (field)
    command.error(
      `error: this command works on the whole store, with every tenant. Leave out --${field}.`,
    )
}

/** Refuses an `--actor` that names a known writer. Someone who mistook it for a filter would affect far too many memories. */
export async function expectNoWriterAsActor(
  command: Command,
  memory: Handle,
  filter: string,
): Promise<void> {
  const { actor } = globalFlags(command)
  if (actor === undefined || (await memory.actors.list({ actor })).items.length === 0) return
  const cause =
    '--actor names the caller and selects nothing, but you gave the name of an agent that writes here.'
  command.error(`error: ${cause} Did you mean ${filter}?`)
}

export function storeAddress(command: Command): Address & { location: string } {
  const { store = defaultStore(), audit, schema, connections } = globalFlags(command)
  return { location: store, audit, schema, connections }
}

/** The scope from explicit flags, with no default project. */
export function givenScope(command: Command): Scope {
  return scopeAmong(globalFlags(command))
}

/**
 * The given scope, with the current folder's project as the default. An agent's write stays in that
 * project even with `--global`.
 */
export function workingScope(command: Command, purpose: 'read' | 'write'): Scope {
  const staysHere = purpose === 'write' && actingAgent(command) !== undefined
  const isGlobal = globalFlags(command).global && !staysHere
  return isGlobal
    ? givenScope(command)
    : scopeIn(workingFolder(command), givenScope(command), purpose)
}

type Opening = Pick<OpenOptions, 'background' | 'models'>

/** What a command needs of its store besides handles. A server does its own background work. */
export interface Backend extends Pick<Store, 'work'> {
  /** On a server, the token's identity. */
  bearer?(): Promise<Bearer>
}

/**
 * For commands that only change a file in the store's folder, such as `on` and `off`. If the folder
 * has no store, opening it either creates one or fails.
 */
export async function expectStoreFolder(command: Command): Promise<void> {
  const { location } = storeAddress(command)
  if (globalFlags(command).store === undefined || folderOfStore(location) === undefined) return
  const { hasStore } = await import('../../../core/presence.ts')
  if (!(await hasStore({ location }))) await (await openLocal(command, {})).close()
}

/** By default no work is done in the background, since the process is about to end. */
export async function openLocal(command: Command, options: Opening): Promise<Store> {
  const { open } = await import('../../../integrations/open.ts')
  const { migrate, admit, models: flag } = globalFlags(command)
  const address = storeAddress(command)
  const { location } = address
  const { background = false, models = await chosenModels(flag, location) } = options
  const { expectStore } = await import('../../../core/presence.ts')
  await expectStore(address, partsExpectedBy(command))
  // Announce a new store. Otherwise a mistyped folder would look like a store that has lost its memories.
  const tellsOfNew =
    process.stderr.isTTY && !isPostgres(location) && !existsSync(untildify(location))
  const progress = new ProgressBar('Upgrading the store {bar} {percentage}%')
  const onUpgrade = (done: number, total: number): void => progress.report(done, total)
  const store = await open({ ...address, migrate, onUpgrade, admit, models, background }).finally(
    () => progress.stop(),
  )
  if (tellsOfNew) warn(`Made a new store in ${location}.`)
  return store
}

/**
 * Opens the store for one command. Handles default to the owner role, or to the agent role inside a
 * host. On a server, the token limits them.
 */
export async function withHandles<T>(
  command: Command,
  work: (as: (identity: Partial<Identity>) => Handle, store: Backend) => Promise<T>,
  options: Opening = {},
): Promise<T> {
  const { location } = storeAddress(command)
  if (isServer(location)) {
    const { as, bearer } = remoteAt(location, globalFlags(command).token)
    const backend = { bearer, work: async () => ({ done: 0, pending: 0 }) }
    // A long-lived process must start even while the server is unreachable.
    const who = options.background ? undefined : await bearer()
    // As inside a host, an agent or reader can only access ids in its own project, so default to the current project.
    const needsProject = who?.narrow.includes('project') && ['agent', 'reader'].includes(who.role)
    const defaults = needsProject ? { scope: workingScope(command, 'read') } : {}
    return work((identity) => as(identityOf(command, { ...defaults, ...identity })), backend)
  }
  if (command.getOptionValueSourceWithGlobals('token') === 'cli')
    command.error('error: --token is for a server. Give its URL with --store.')
  const store = await openLocal(command, options)
  try {
    await expectNamedTenant(command, store)
    return await work((identity) => store.as(identityOf(command, identity)), store)
  } finally {
    await store.close()
  }
}

async function expectNamedTenant(command: Command, store: Store): Promise<void> {
  const { tenant = DEFAULT_TENANT } = globalFlags(command)
  const expected = tenantExpectedBy(command)
  if (tenant === DEFAULT_TENANT || !expected) return
  const { expectTenant } = await import('../../../core/presence.ts')
  const { insideOf } = await import('../../../core/store.ts')
  await expectTenant(insideOf(store).runtime, tenant, { orLogged: expected === 'in store or log' })
}

function identityOf(command: Command, given: Partial<Identity>): Identity {
  const agent = given.role ? undefined : actingAgent(command)
  const { actor = agent ?? 'cli', purpose } = globalFlags(command)
  const shared = { actor, purpose, checkout: workingFolder(command), timeZone: MACHINE_ZONE }
  if (agent === undefined) return { ...shared, role: 'owner', scope: givenScope(command), ...given }
  // An agent can only access ids in its own project, so it gets the default project even for commands that take an id.
  const scope = given.scope ?? workingScope(command, 'read')
  const { project } = scopeIn(workingFolder(command), scope, 'read')
  switchesOf(storeAddress(command).location).expectOn(project)
  return { ...shared, role: 'agent', ...given, scope }
}

export function withMemory<T>(
  command: Command,
  identity: Partial<Identity>,
  work: (memory: Handle, store: Backend) => Promise<T>,
): Promise<T> {
  return withHandles(command, (as, store) => work(as(identity), store))
}

/** For commands whose scope flags describe the target, not the caller. The handle covers the whole tenant. */
export function withTenant<T>(
  command: Command,
  work: (memory: Handle) => Promise<T>,
  identity: Partial<Identity> = {},
): Promise<T> {
  const { tenant } = globalFlags(command)
  return withMemory(command, { scope: tenant === undefined ? {} : { tenant }, ...identity }, work)
}
