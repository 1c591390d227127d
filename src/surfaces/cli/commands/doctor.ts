import { statSync } from 'node:fs'
import type { Command } from 'commander'
import manifest from '../../../../package.json' with { type: 'json' }
import type { Check } from '../../../core/upkeep/doctor.ts'
import { projectOfClones } from '../../../integrations/git/project.ts'
import { AsknownError } from '../../../model/errors.ts'
import { rolesWith } from '../../../model/identity.ts'
import { examples } from '../flags/options.ts'
import { columns, describeScope, inline } from '../output/describe.ts'
import { show } from '../output/output.ts'
import { givenScope, storeAddress, withHandles, workingScope } from '../store/session.ts'
import { folderOfStore, switchesOf } from '../store/store-folder.ts'

export function addDoctor(program: Command): void {
  program
    .command('doctor')
    .description('Check the installation, the store, its audit log and each connected host.')
    .addHelpText('after', examples('doctor', 'doctor --store ~/memory --json'))
    .action(run)
}

async function run(_flags: unknown, command: Command): Promise<void> {
  // Check the hosts first: on PostgreSQL, the first start of a host's MCP server creates the store.
  const hosts = await attempt('hosts', async () => {
    const { checkConnections } = await import('../hosts/check.ts')
    return checkConnections(command)
  })
  const checks = [
    checkNode(),
    ...(await attempt('scope', async () => [checkScope(command)])),
    ...(await attempt('store', () => checkStore(command))),
    ...hosts,
  ]
  const ok = checks.every((check) => check.ok)
  show(command, { ok, checks }, () =>
    columns(checks.map((check) => [check.ok ? 'ok' : 'FAIL', check.name, check.detail])),
  )
  if (!ok) process.exitCode = 1
}

async function attempt(name: string, examine: () => Promise<Check[]>): Promise<Check[]> {
  try {
    return await examine()
  } catch (error) {
    if (!(error instanceof AsknownError)) throw error
    return [{ name, ok: false, detail: error.message }]
  }
}

/** On a server, a token without the audit permission skips the store's checks, but is still verified. */
function checkStore(command: Command): Promise<Check[]> {
  const { location } = storeAddress(command)
  return withHandles(command, async (as, store) => {
    const memory = as({ role: 'owner', scope: givenScope(command) })
    const bearer = await store.bearer?.()
    if (!bearer) return [checkLocation(location), ...(await memory.doctor()).checks]
    const { actor, role, scope } = bearer
    // A cheap call that fails if the token has no access to the current project.
    if (role !== 'auditor') await as({ scope: workingScope(command, 'read') }).erasures()
    const detail = `${location}, as the ${role} ${inline(actor)} (${describeScope(scope)})`
    const checks = rolesWith('audit').includes(role) ? (await memory.doctor()).checks : []
    return [{ name: 'store', ok: true, detail }, ...checks]
  })
}

function checkScope(command: Command): Check {
  const scope = workingScope(command, 'read')
  const isOn = switchesOf(storeAddress(command).location).isOn(scope.project)
  const inClones = scope.project !== givenScope(command).project && projectOfClones(process.cwd())
  const remarks = [
    describeScope(scope),
    !isOn && 'Memory is switched off for agents here: see "asknown on"',
    inClones &&
      inClones !== scope.project &&
      `A new clone would be the project ${inline(inClones)}, unless its asknown.project is set to this one in git's config`,
  ]
  return { name: 'scope', ok: true, detail: remarks.filter(Boolean).join('. ') }
}

function checkNode(): Check {
  const { node } = process.versions
  const oldest = manifest.engines.node.replace('>=', '')
  const ok = node.localeCompare(oldest, 'en', { numeric: true }) >= 0
  return { name: 'node', ok, detail: ok ? node : `${node} is too old. Install ${oldest} or later.` }
}

/** Windows has no mode bits: there a folder inherits the access list of its parent. */
function checkLocation(location: string): Check {
  const folder = folderOfStore(location)
  if (!folder) return { name: 'store', ok: true, detail: 'PostgreSQL' }
  const othersCanWrite = process.platform !== 'win32' && (statSync(folder).mode & 0o022) !== 0
  const remedy = othersCanWrite ? ': other users can replace its files. Run chmod 700 on it.' : ''
  return { name: 'store', ok: !othersCanWrite, detail: folder + remedy }
}
