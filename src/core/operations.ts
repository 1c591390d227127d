import { keyBy } from '../model/collections.ts'
import { revalidate } from './anchors/revalidate.ts'
import { adopt } from './audit/adopt.ts'
import { makeCheckpoint } from './audit/checkpoint.ts'
import { exportEvents } from './audit/export.ts'
import { listEvents } from './audit/list.ts'
import { verify } from './audit/verify.ts'
import { exportMemories } from './export/export.ts'
import { importExport } from './export/import.ts'
import { capture } from './extraction/capture.ts'
import { reprocess } from './extraction/reprocess.ts'
import { beliefs, fact, history } from './facts/fact.ts'
import { defineKey, listKeys } from './facts/keys.ts'
import { usedKeys } from './facts/used-keys.ts'
import type { Operation } from './gate/operation.ts'
import { census } from './govern/census.ts'
import { erasures } from './govern/erasure/erasures.ts'
import { forget } from './govern/erasure/forget.ts'
import { unblock } from './govern/erasure/unblock.ts'
import { addPattern, listPatterns, removePattern } from './govern/patterns.ts'
import { erasePerson } from './govern/person/erase.ts'
import { exportPerson } from './govern/person/export.ts'
import { findPerson } from './govern/person/find.ts'
import { restrictPerson, unrestrictPerson } from './govern/person/restrict.ts'
import { posture } from './govern/posture.ts'
import {
  addRetentionRule,
  listRetentionRules,
  removeRetentionRule,
} from './govern/retention/rules.ts'
import { runRetention } from './govern/retention/run.ts'
import { unarchive } from './govern/retention/unarchive.ts'
import { explain } from './govern/rules/explain.ts'
import { listHolds, placeHold, releaseHold } from './govern/rules/holds.ts'
import { addAccessRule, listAccessRules, removeAccessRule } from './govern/rules/policy.ts'
import { listActors, resetActor } from './govern/trust/actors.ts'
import { confirm } from './govern/trust/confirm.ts'
import { exposure, readers } from './govern/trust/exposure.ts'
import { undo } from './govern/trust/undo.ts'
import { feedback } from './learning/feedback.ts'
import { getLearning, resetLearning } from './learning/learning.ts'
import { evaluateEpisode, listEpisodes, recordEpisode } from './procedures/episodes.ts'
import { approveProcedure, listProcedures } from './procedures/procedures.ts'
import { get } from './read/get.ts'
import { list } from './read/list.ts'
import { why } from './read/why.ts'
import { brief } from './recall/brief.ts'
import { recall } from './recall/recall.ts'
import { relate, unrelate } from './relations/relate.ts'
import { related } from './relations/related.ts'
import { listReviews } from './review/list.ts'
import { accept, coexist, reject } from './review/settle.ts'
import { correct } from './revise/correct.ts'
import { move } from './revise/move.ts'
import { retract } from './revise/retract.ts'
import { createToken, listTokens, revokeToken } from './tokens/tokens.ts'
import { doctor } from './upkeep/doctor.ts'
import { reindex } from './upkeep/reindex.ts'
import { upkeep } from './upkeep/upkeep.ts'
import { definePage, listPages, removePage } from './views/definitions.ts'
import { getPage } from './views/page.ts'
import { getPersona } from './views/persona.ts'
import { profile } from './views/profile.ts'
import { topics } from './views/topics.ts'
import { acceptPattern, rejectPattern } from './views/verdicts.ts'
import { remember, rememberAll, rememberEach } from './write/remember.ts'

/** Every operation, laid out as a handle offers them. */
export const OPERATIONS = {
  remember,
  rememberAll,
  rememberEach,
  capture,
  reprocess,
  recall,
  brief,
  feedback,
  get,
  list,
  why,
  fact,
  history,
  beliefs,
  correct,
  retract,
  confirm,
  revalidate,
  move,
  relate,
  unrelate,
  related,
  forget,
  unblock,
  erasures,
  doctor,
  upkeep,
  export: exportMemories,
  import: importExport,
  reindex,
  posture,
  census,
  profile,
  topics,
  persona: { get: getPersona, accept: acceptPattern, reject: rejectPattern },
  pages: { define: definePage, get: getPage, list: listPages, remove: removePage },
  episodes: { record: recordEpisode, evaluate: evaluateEpisode, list: listEpisodes },
  procedures: { list: listProcedures, approve: approveProcedure },
  review: { list: listReviews, accept, reject, coexist },
  learning: { get: getLearning, reset: resetLearning },
  keys: { define: defineKey, list: listKeys, used: usedKeys },
  actors: { list: listActors, undo, exposure, reset: resetActor },
  policy: { add: addAccessRule, list: listAccessRules, remove: removeAccessRule, explain },
  retention: {
    add: addRetentionRule,
    list: listRetentionRules,
    remove: removeRetentionRule,
    run: runRetention,
    unarchive,
  },
  holds: { place: placeHold, list: listHolds, release: releaseHold },
  person: {
    find: findPerson,
    export: exportPerson,
    erase: erasePerson,
    restrict: restrictPerson,
    unrestrict: unrestrictPerson,
  },
  audit: {
    list: listEvents,
    readers,
    verify,
    checkpoint: makeCheckpoint,
    export: exportEvents,
    adopt,
  },
  tokens: { create: createToken, list: listTokens, revoke: revokeToken },
  patterns: { list: listPatterns, add: addPattern, remove: removePattern },
}

interface Group {
  [name: string]: Operation | Group
}

function membersOf(group: Group): Operation[] {
  return Object.values(group).flatMap((member) =>
    typeof member.run === 'function' ? (member as Operation) : membersOf(member as Group),
  )
}

export const DECLARED: readonly Operation[] = membersOf(OPERATIONS)

const BY_NAME = keyBy(DECLARED, ({ name }) => name)

export function operationNamed(name: string): Operation {
  const found = BY_NAME.get(name)
  if (!found) throw new Error(`No operation is named ${name}.`)
  return found
}
