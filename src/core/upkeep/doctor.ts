import * as z from 'zod'
import { FAULTS } from '../../model/audit/verdict.ts'
import { unique } from '../../model/collections.ts'
import { isFault, messageOf } from '../../model/errors.ts'
import { DocValues } from '../../model/index/doc-values.ts'
import { isWholeTenant } from '../../model/scope.ts'
import type { CheckResult } from '../../storage/sql/database.ts'
import { verifyLog } from '../audit/verify.ts'
import { checkExtraction } from '../extraction/health.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { distrusted } from '../govern/trust/actors.ts'
import { BEHIND_LOG, tenantsBehind } from '../log/behind.ts'
import { contentsOf } from '../runtime/runtime.ts'
import { userOverseenBy } from '../writers/writers.ts'
import { checkClock } from './clock-check.ts'
import { checksOfAids } from './model-checks.ts'

const check = z.object({ name: z.string(), ok: z.boolean(), detail: z.string() })
export type Check = z.output<typeof check>

const report = z.object({ ok: z.boolean(), checks: z.array(check) })
export type DoctorReport = z.output<typeof report>

const CHECKS: Record<string, (call: Call) => Promise<CheckResult>> = {
  async databases({ runtime }) {
    const findings = [
      ...(await contentsOf(runtime).memory.findings()),
      ...(await runtime.log.findings()),
    ]
    const detail = unique(findings.map((finding) => finding.detail)).join(' ')
    return {
      ok: findings.every(({ ok }) => ok),
      detail: detail || 'The database finds no fault in the store or its log.',
    }
  },

  index: (call) =>
    call.read(async ({ shelves, memories, docValues }) => {
      const ids = await shelves.idsWithin(call.caller.scope)
      const stored = await memories.count(ids)
      const docs = DocValues.of((await docValues.whole({ by: 'id', ids })).map((one) => one.bytes))
      let indexed = 0
      for (let at = 0; at < docs.count; at++) if (docs.seq(at) !== 0) indexed++
      const counts = `Memories stored: ${stored}; indexed: ${indexed}.`
      return {
        ok: indexed === stored,
        detail: indexed === stored ? counts : `${counts} Run "reindex".`,
      }
    }),

  async history(call) {
    if (await call.read(async ({ state }) => state.isBehind))
      return { ok: false, detail: BEHIND_LOG }
    const others = isWholeTenant(call.caller.scope) ? await tenantsBehind(call.runtime) : []
    if (others.length > 0) return { ok: false, detail: `In another tenant: ${BEHIND_LOG}` }
    return { ok: true, detail: 'The store is not behind its log.' }
  },

  clock: checkClock,

  extraction: checkExtraction,

  erasure: (call) =>
    call.read(async ({ state }) =>
      state.erasures === state.scrubbedErasures
        ? { ok: true, detail: 'Every erasure is finished.' }
        : {
            ok: false,
            detail:
              'Erased bytes may still be in the files. Close programs that hold the store open ' +
              'for reading, make sure that the disk has room for a copy of it, and run this again.',
          },
    ),

  async copies({ runtime }) {
    const { places, log } = runtime
    const strays = unique([
      ...(places.store.isLocal ? contentsOf(runtime).memory.residue() : []),
      ...(places.log.isLocal ? log.residue() : []),
    ])
    if (strays.length === 0) return { ok: true, detail: 'No stray copy of the store was found.' }
    const remedy = 'Delete each, and keep the folder out of any sync tool.'
    return { ok: false, detail: `No erasure reaches ${strays.join('; ')}. ${remedy}` }
  },

  // Probation and blocking mean that the store is working, so this check only informs the owner, and never fails.
  writers: (call) =>
    call.read(async (tables) => {
      const { clock } = call.present
      const { probation, blocked } = await distrusted(tables, userOverseenBy(call.caller), clock)
      const counts = `On probation: ${probation}; blocked: ${blocked}. See "actors list".`
      return {
        ok: true,
        detail: probation + blocked > 0 ? counts : 'None is on probation or blocked.',
      }
    }),

  async 'audit log'(call) {
    const { size, fault, at } = await verifyLog(call)
    if (!fault) return { ok: true, detail: `Events verified: ${size}.` }
    return { ok: false, detail: `It fails at event ${at}: ${FAULTS[fault]}.` }
  },
}

export const doctor = operation({
  name: 'doctor',
  summary: 'Check the store',
  args: [],
  permission: 'audit',
  despiteLog: true,
  input: z.strictObject({}),
  output: report,
  async run(_, call) {
    const checks: Check[] = []
    for (const [name, examine] of Object.entries({ ...CHECKS, ...checksOfAids(call) })) {
      try {
        checks.push({ name, ...(await examine(call)) })
      } catch (error) {
        if (!isFault(error)) throw error
        checks.push({ name, ok: false, detail: messageOf(error) })
      }
    }
    return { ok: checks.every(({ ok }) => ok), checks }
  },
})
