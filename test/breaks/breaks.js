/**
 * Deliberate breaks of the nine promises. Each puts `to` in place of `from` in a file of `src/`, and
 * the tests of `caughtBy` must then fail.
 */
export const BREAKS = {
  '1: a role is not checked': {
    file: 'core/gate/gate.ts',
    from: 'await authorise(operation, call)',
    to: '',
    caughtBy: 'behaviour/operations',
  },
  '1: a refusal is not logged': {
    file: 'core/gate/gate.ts',
    from: 'isRefusal(error) ? call.finish(code)',
    to: 'isRefusal(error) ? undefined',
    caughtBy: 'behaviour/together',
  },
  '1: an agent may claim any origin': {
    file: 'core/write/prepare.ts',
    from: 'origin && origins.includes(origin)',
    to: 'origin',
    caughtBy: 'behaviour/remember',
  },
  '1: a blocked writer is let in': {
    file: 'core/start.ts',
    from: '[WRITER_CHECK, ',
    to: '[',
    caughtBy: 'behaviour/trust',
  },
  '2: a commit is not synced': {
    file: 'core/gate/committer.ts',
    from: 'needs: rounds.needs,',
    to: 'needs: rounds.needs, durable: false,',
    caughtBy: 'sqlite/statements',
  },
  '2: events do not commit with their write': {
    file: 'core/gate/rounds.ts',
    from: 'tables.outbox.insert(queued)',
    to: '',
    caughtBy: 'sqlite/audit-log',
  },
  '2: a failed write is kept': {
    file: 'storage/sqlite/connection.ts',
    from: "this.run('rollback')",
    to: "this.run('commit')",
    caughtBy: 'sqlite/statements',
  },
  '2: calls of one commit do not see each other': {
    file: 'core/gate/rounds.ts',
    from: 'if (touches.some((key) => taken.has(key))) return true',
    to: '',
    caughtBy: 'behaviour/together',
  },
  '3: a read of the past sees later marks': {
    file: 'core/runtime/tenant-clock.ts',
    from: 'Math.min(time, present.knownAt)',
    to: 'present.knownAt',
    caughtBy: 'behaviour/histories',
  },
  '4: a guessed index is used whatever the rules say': {
    file: 'core/recall/corpora.ts',
    from: 'hidden.concat(ruledOut)',
    to: 'hidden',
    caughtBy: 'behaviour/policy',
  },
  '4: private memories are in reach': {
    file: 'model/scope.ts',
    from: 'if (target.private && !reach.private) return false',
    to: '',
    caughtBy: 'behaviour/access',
  },
  '4: a retracted memory is delivered': {
    file: 'core/recall/delivery-filter.ts',
    from: 'return stands(standing) ||',
    to: 'return true ||',
    caughtBy: 'behaviour/histories',
  },
  '5: a read is not logged': {
    file: 'core/gate/gate.ts',
    from: "await call.finish('ok')",
    to: '',
    caughtBy: 'behaviour/audit',
  },
  '5: the chain holds a name': {
    file: 'core/log/append.ts',
    from: '...ids, detail: written',
    to: '...ids, actor: draft.actor, detail: written',
    caughtBy: 'sqlite/erasure',
  },
  '6: the files are not scrubbed': {
    file: 'core/scrub/scrub.ts',
    from: 'await memory.scrub(lockTimeoutMs)',
    to: 'true',
    caughtBy: 'sqlite/erasure',
  },
  '6: a rollback goes unnoticed': {
    file: 'core/log/ledger.ts',
    from: 'tables.state.lastEvent < lastCommit',
    to: 'false',
    caughtBy: 'behaviour/rollback',
  },
  '6: a retraction is not repeated after a restore': {
    file: 'core/start.ts',
    from: 'REVISION_LIST, OLD_VERSION_NOTES',
    to: 'OLD_VERSION_NOTES',
    caughtBy: 'behaviour/rollback',
  },
  '7: derived text outranks its evidence': {
    file: 'core/write/plan.ts',
    from: 'origin = weaker(origin, evidence.origin)',
    to: '',
    caughtBy: 'behaviour/remember',
  },
  "7: a copy is taken for its writer's own word": {
    file: 'core/write/tracing.ts',
    from: 'this.#seen = await seenBy(this.#call)',
    to: 'this.#seen = []',
    caughtBy: 'behaviour/copies',
  },
  '8: a private memory goes to a remote embedder': {
    file: 'core/embedding/embedding.ts',
    from: 'memory.private || restrictions',
    to: 'restrictions',
    caughtBy: 'behaviour/models',
  },
  '9: a bundle ignores its budget': {
    file: 'core/recall/recall.ts',
    from: '[], request.tokens)',
    to: '[], Infinity)',
    caughtBy: 'behaviour/bundle',
  },
}
