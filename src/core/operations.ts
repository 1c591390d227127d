import { adopt } from './audit/adopt.ts'
import { listEvents } from './audit/list.ts'
import { verify } from './audit/verify.ts'
import { fact, history } from './facts/fact.ts'
import { defineKey, listKeys } from './facts/keys.ts'
import { forget } from './govern/erasure/forget.ts'
import { unblock } from './govern/erasure/unblock.ts'
import { addPattern, listPatterns, removePattern } from './govern/patterns.ts'
import { get } from './read/get.ts'
import { list } from './read/list.ts'
import { why } from './read/why.ts'
import { recall } from './recall/recall.ts'
import { relate, unrelate } from './relations/relate.ts'
import { related } from './relations/related.ts'
import { listReviews } from './review/list.ts'
import { accept, coexist, reject } from './review/settle.ts'
import { correct } from './revise/correct.ts'
import { retract } from './revise/retract.ts'
import { doctor } from './upkeep/doctor.ts'
import { remember, rememberAll, rememberEach } from './write/remember.ts'

/** Every operation, laid out as a handle offers them. */
export const OPERATIONS = {
  remember,
  rememberAll,
  rememberEach,
  recall,
  get,
  list,
  why,
  fact,
  history,
  correct,
  retract,
  relate,
  unrelate,
  related,
  forget,
  unblock,
  doctor,
  review: { list: listReviews, accept, reject, coexist },
  keys: { define: defineKey, list: listKeys },
  audit: { list: listEvents, verify, adopt },
  patterns: { list: listPatterns, add: addPattern, remove: removePattern },
}
