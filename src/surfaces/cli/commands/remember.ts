import type { Command } from 'commander'
import { type Scope, toAllProjects, widen } from '../../../model/scope.ts'
import { stands } from '../../../model/standing/standing.ts'
import { nearestTo } from '../../nearest.ts'
import { addMemoryOptions, inputOf, type MemoryFlags } from '../flags/memory-flags.ts'
import { examples } from '../flags/options.ts'
import { describeScope, paragraph } from '../output/describe.ts'
import { describeNearest, remarksOn } from '../output/describe-write.ts'
import { show } from '../output/output.ts'
import { upkeepIfDue } from '../store/self-upkeep.ts'
import {
  actingAgent,
  givenScope,
  globalFlags,
  storeAddress,
  withHandles,
  workingScope,
} from '../store/session.ts'
import { followingOf } from '../store/store-folder.ts'
import { describeMove } from './move.ts'

const OTHER_ANCHORS = 'To give it other anchors, use: asknown correct ID TEXT --anchor PATH'

export function addRemember(program: Command): void {
  addMemoryOptions(program.command('remember').description('Save a memory.'))
    .addHelpText(
      'after',
      examples(
        'remember "The staging database resets every night" --kind gotcha --tag db',
        'remember --global --kind preference "I prefer small pull requests"',
        'remember "Tokens are checked before expiry" --anchor src/auth/jwt.ts#verify',
        'remember "Code freeze" --valid-from 2026-12-20 --valid-until 2027-01-04',
        'remember "We run Postgres 16" --claim db.version=16 --replaces m4k2x9w7q1z8c3vb',
      ),
    )
    .action(run)
}

async function run(words: string[], flags: MemoryFlags, command: Command): Promise<void> {
  const input = await inputOf(words, flags, command)
  await withHandles(command, async (as, store) => {
    const bearer = await store.bearer?.()
    const { global: isGlobal } = globalFlags(command)
    const old = input.replaces === undefined ? undefined : await as({}).get(input.replaces)
    // A replacement is written from the old memory's scope, not from the current folder's project.
    const followsOld = old !== undefined && !actingAgent(command)
    const scope: Scope = followsOld
      ? { ...old.scope, ...givenScope(command) }
      : workingScope(command, 'write')
    const across =
      followsOld && isGlobal ? [...(input.across ?? []), 'project' as const] : input.across
    const memory = as({ scope })
    const result = await memory.remember({ ...input, across })
    const home = old && !across ? old.scope : { ...bearer?.scope, ...scope }
    const where = describeScope({ tenant: scope.tenant, ...widen(home, across ?? []) })
    const saved =
      result.outcome === 'stored'
        ? `Remembered as ${result.id} (${where}).`
        : `Already remembered as ${result.id} (${where}), which stays as it is.`
    const dropsAnchors = result.outcome === 'duplicate' && Boolean(input.anchors?.length)
    const remarks = await remarksOn(result, input, memory)
    const nearest = input.replaces === undefined ? await nearestTo(memory, result) : []
    const isShared = Object.values(
      followingOf(storeAddress(command).location, scope).read().shared,
    ).some((one) => old && one.memory === old.id)
    const wider = toAllProjects(scope)
    const proposes =
      isGlobal && !followsOld && scope.project !== undefined && stands(result.standing)
    const proposal = proposes && describeMove(await memory.move(result.id, wider), wider)
    show(command, { ...result, ...(nearest.length > 0 && { nearest }) }, () =>
      paragraph(
        saved,
        dropsAnchors && OTHER_ANCHORS,
        remarks,
        describeNearest(result, nearest),
        isShared &&
          `The team still has the old memory. To change its file: asknown share ${result.id}`,
        proposal ?? false,
      ),
    )
    await upkeepIfDue(command, as)
  })
}
