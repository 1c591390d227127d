import {
  type Anchoring,
  type AnchorTarget,
  lineIn,
  nameOf,
  type Sighting,
  targetOf,
} from '../../model/anchors/anchor.ts'
import type { Checkout } from '../../model/anchors/checkout.ts'
import { pathsNamedIn } from '../../model/anchors/named-paths.ts'
import { keyBy, unique } from '../../model/collections.ts'
import { AsknownError, isRefusal, unlessRefused } from '../../model/errors.ts'
import { LIMITS } from '../../model/limits.ts'
import { isHandoff } from '../../model/memory/handoff.ts'
import type { Draft } from '../../model/memory/memory-input.ts'
import { placeOf } from '../../model/memory/passage.ts'
import type { LocalScope } from '../../model/scope.ts'
import type { Call } from '../gate/call.ts'

type Aim = AnchorTarget & Pick<Sighting, 'type'>

/**
 * Each draft's explicit anchors plus the files that its text names, or the error that refuses an anchor. Drafts
 * without anchors are left out. Empty if the caller has no checkout.
 */
export async function anchoringsOf(
  call: Call,
  drafts: readonly Draft[],
  scope: LocalScope,
): Promise<Map<Draft, Anchoring | AsknownError>> {
  const found = new Map<Draft, Anchoring | AsknownError>()
  if (call.caller.checkout === undefined) return found
  for (const draft of drafts) {
    // No automatic anchors for cross-project memories, nor for turns and handoffs, which only record what was said.
    const isOfProject =
      (draft.inherited?.scope ?? scope).project !== undefined && !draft.across.includes('project')
    const named =
      isOfProject && draft.kind !== 'turn' && !isHandoff(draft) ? pathsNamedIn(draft.text) : []
    const existing = named.filter((name) => call.checkout?.locate(targetOf(name).path))
    if (draft.anchors.length + existing.length === 0) continue
    if (placeOf(draft)) {
      if (call.checkout) found.set(draft, await anchoringOfRule(call.checkout, draft, existing))
      continue
    }
    try {
      found.set(draft, await anchoring(expectCheckout(call), draft.anchors, existing))
    } catch (error) {
      if (!isRefusal(error)) throw error
      found.set(draft, error)
    }
  }
  return found
}

/** An imported rule may name files that this checkout lacks. Those anchors are kept, without a sighting. */
async function anchoringOfRule(
  checkout: Checkout,
  { anchors }: Draft,
  named: readonly string[],
): Promise<Anchoring> {
  const met: string[] = []
  for (const name of anchors) if (await unlessRefused(expectAim(checkout, name, 0))) met.push(name)
  const { names, sightings } = await anchoring(checkout, met, named)
  return { names: unique([...anchors, ...names]), sightings }
}

function expectCheckout({ checkout }: Call): Checkout {
  if (checkout) return checkout
  throw new AsknownError(
    'INVALID_INPUT',
    'anchors: they need a git repository, and this folder is not in one.',
  )
}

export async function sight(
  checkout: Checkout,
  anchor: string,
  { type, ...target }: Aim,
): Promise<Sighting> {
  const { path } = target
  const place = { anchor, repository: checkout.repository(), path, type, commit: checkout.commit() }
  if (type === 'area') return { ...place, content: checkout.fileIn(path) }
  return {
    ...place,
    file: await checkout.digestOf({ path }),
    content: await checkout.digestOf(target),
    code: type === 'mention' ? undefined : await checkout.codeDigestOf(target),
  }
}

async function anchoring(
  checkout: Checkout,
  given: readonly string[],
  named: readonly string[],
): Promise<Anchoring> {
  const aims: Aim[] = []
  for (const [at, name] of given.entries()) aims.push(await expectAim(checkout, name, at))
  // A writer who anchors to a symbol has chosen not to depend on the rest of its file.
  const chosen = new Set(aims.map(({ path }) => path))
  for (const { path: name, symbol } of named.map(targetOf)) {
    const path = checkout.locate(name)
    if (path === undefined || chosen.has(path)) continue
    if (symbol && (await checkout.digestOf({ path, symbol }))) aims.push({ path, symbol })
    else if (await checkout.digestOf({ path })) aims.push({ path, type: 'mention' })
  }
  const sightings: Sighting[] = []
  for (const [name, aim] of [...keyBy(aims, nameOf)].slice(0, LIMITS.anchors))
    sightings.push(await sight(checkout, name, aim))
  return { names: sightings.map(({ anchor }) => anchor), sightings }
}

async function expectAim(checkout: Checkout, name: string, at: number): Promise<Aim> {
  const refuse = (cause: string): never => {
    throw new AsknownError('INVALID_INPUT', `anchors[${at}]: ${cause}`)
  }
  const lined = checkout.locate(name) === undefined ? lineIn(name) : undefined
  const { path: given, symbol }: AnchorTarget = lined ?? targetOf(name)
  if (checkout.isOutside(given)) refuse('it leads outside the repository. Name a file in it.')
  const path = checkout.locate(given)
  if (path === undefined) {
    const area =
      checkout.locateArea(name) ??
      refuse(
        "there is no such file, and no folder or glob with files. Give a path from the repository's root.",
      )
    return { path: area, type: 'area' }
  }
  if (!(await checkout.digestOf({ path })))
    refuse(`the file cannot be read, or is over ${LIMITS.anchoredFileBytes / 2 ** 20} MB.`)
  if (lined)
    return (
      (await checkout.targetAt(path, lined.line)) ?? refuse(`the file has no line ${lined.line}.`)
    )
  if (!(await checkout.digestOf({ path, symbol })))
    refuse(`${path} declares no symbol ${symbol}. Write it as name or Class.name, or leave it out.`)
  return { path, symbol }
}
