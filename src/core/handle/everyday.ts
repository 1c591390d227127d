import type { Message } from '../../model/conversation/messages.ts'
import type { Beliefs } from '../../model/facts/beliefs.ts'
import type { KeyOptions } from '../../model/facts/definition.ts'
import type { Fact } from '../../model/facts/fact.ts'
import type { FactPeriod } from '../../model/facts/history.ts'
import type { RelationType } from '../../model/marks/relation.ts'
import type { MemoryInput } from '../../model/memory/memory-input.ts'
import type { Page } from '../../model/page.ts'
import type { Scope } from '../../model/scope.ts'
import type { Item } from '../../model/standing/item.ts'
import type { RevalidateResult } from '../anchors/revalidate.ts'
import { revalidate } from '../anchors/revalidate.ts'
import type { BeliefsOptions, FactOptions, HistoryOptions } from '../facts/fact.ts'
import { beliefs, fact, history } from '../facts/fact.ts'
import type { KeyDefinition, KeyListOptions } from '../facts/keys.ts'
import { defineKey, listKeys } from '../facts/keys.ts'
import type { UsedKey, UsedKeyOptions } from '../facts/used-keys.ts'
import { usedKeys } from '../facts/used-keys.ts'
import type { Disregarding } from '../govern/erasure/disregard.ts'
import { disregard } from '../govern/erasure/disregard.ts'
import type { Erasures, ErasuresOptions } from '../govern/erasure/erasures.ts'
import { erasures } from '../govern/erasure/erasures.ts'
import { confirm } from '../govern/trust/confirm.ts'
import type { Feedback, FeedbackResult } from '../learning/feedback.ts'
import { feedback } from '../learning/feedback.ts'
import type { LearningReport, LearningReset } from '../learning/learning.ts'
import { getLearning, resetLearning } from '../learning/learning.ts'
import type { ChangeResult } from '../marks/outcome.ts'
import type { GetOptions } from '../read/get.ts'
import { get } from '../read/get.ts'
import type { ListOptions } from '../read/list.ts'
import { list } from '../read/list.ts'
import type { Provenance } from '../read/why.ts'
import { why } from '../read/why.ts'
import type { Brief, BriefOptions } from '../recall/brief.ts'
import { brief } from '../recall/brief.ts'
import type { Bundle } from '../recall/bundle.ts'
import type { CompareResult } from '../recall/compare.ts'
import { compare } from '../recall/compare.ts'
import type { RecallOptions } from '../recall/recall.ts'
import { recall } from '../recall/recall.ts'
import type { RecallForOptions } from '../recall/recall-for.ts'
import { recallFor } from '../recall/recall-for.ts'
import { relate, unrelate } from '../relations/relate.ts'
import type { Related, RelatedOptions } from '../relations/related.ts'
import { related } from '../relations/related.ts'
import type { ReviewItem, ReviewOptions } from '../review/list.ts'
import { listReviews } from '../review/list.ts'
import type { AcceptOptions } from '../review/settle.ts'
import { accept, coexist, reject, type VerdictOptions } from '../review/settle.ts'
import type { CorrectionInput } from '../revise/correct.ts'
import { correct } from '../revise/correct.ts'
import type { MoveResult } from '../revise/move.ts'
import { move } from '../revise/move.ts'
import type { RetractOptions } from '../revise/retract.ts'
import { retract } from '../revise/retract.ts'
import { reindex } from '../upkeep/reindex.ts'
import type { WriteRefusal } from '../write/remember.ts'
import { remember, rememberAll, rememberEach } from '../write/remember.ts'
import type { WriteResult } from '../write/results.ts'

import type { Bind } from './method.ts'

/** The calls that save, find and change memories. */
export function everyday(method: Bind) {
  return {
    /**
     * Saves a memory. It is on disk when this returns.
     *
     * @example
     * await memory.remember({ text: 'We deploy on Fridays', kind: 'workflow', tags: ['ops'] })
     */
    remember: method<(input: string | MemoryInput) => Promise<WriteResult>>(remember),

    /** Saves up to 10,000 memories in one transaction: all of them, or none. */
    rememberAll:
      method<(inputs: readonly (string | MemoryInput)[]) => Promise<WriteResult[]>>(rememberAll),

    /** Like `rememberAll`, for imports: a refused input is reported at its position, and the rest are saved. */
    rememberEach:
      method<(inputs: readonly unknown[]) => Promise<(WriteResult | WriteRefusal)[]>>(rememberEach),

    /**
     * Finds the memories relevant to a query, best first, within a token budget.
     *
     * @example
     * const { text } = await memory.recall('when do we deploy?', { tokens: 500 })
     */
    recall: method<(query: string, options?: RecallOptions) => Promise<Bundle>>(recall),

    /**
     * The bundle for the next model call: the user's profile, then the memories relevant to the conversation.
     *
     * @example
     * const { id, text } = await memory.recallFor(messages, { tokens: 800, label: 'ticket-4711' })
     */
    recallFor:
      method<(messages: readonly Message[], options?: RecallForOptions) => Promise<Bundle>>(
        recallFor,
      ),

    /**
     * What to know before a task, with no query: the last handoff, memories of importance 5, goals, progress,
     * constraints, gotchas, decisions, workflows and preferences. With `files`, the memories anchored to those files.
     *
     * @example
     * const { text } = await memory.brief({ files: ['src/auth/jwt.ts'], tokens: 500 })
     */
    brief: method<(options?: BriefOptions) => Promise<Brief>>(brief),

    /**
     * Reports which memories of a bundle helped. This changes the ranking of the user's later recalls, but never a
     * standing or a writer's trust.
     *
     * @example
     * await memory.feedback(bundle.id, { useful: [bundle.items[1].id] })
     */
    feedback: method<(bundle: string, verdicts: Feedback) => Promise<FeedbackResult>>(feedback),

    /** What has been learned from the feedback of the scope's user. Owners only. */
    learning: {
      get: method<() => Promise<LearningReport>>(getLearning),
      /** Erases the user's feedback and all that was learned from it. On a whole tenant, does so for every user. */
      reset: method<() => Promise<LearningReset>>(resetLearning),
    },

    /** Rebuilds the keyword index within the scope, and queues memories with no vector for embedding. Owners only. */
    reindex: method<() => Promise<{ indexed: number }>>(reindex),

    get: method<(id: string, options?: GetOptions) => Promise<Item>>(get),

    /** A page of memories, newest first. */
    list: method<(options?: ListOptions) => Promise<Page<Item>>>(list),

    /** A memory with its claims, evidence and relations, and every change of its standing. */
    why: method<(id: string) => Promise<Provenance>>(why),

    /**
     * What the claims on a key add up to, at a valid time, as known at a time.
     *
     * @example
     * const { value } = await memory.fact('home.city', { validAt: '2026-10-06', knownAt: '2026-10-15' })
     */
    fact: method<(key: string, options?: FactOptions) => Promise<Fact>>(fact),

    /** The periods of a fact along valid time or known time, newest first. */
    history: method<(key: string, options?: HistoryOptions) => Promise<Page<FactPeriod>>>(history),

    /** A fact's bitemporal history: for each span of known time, its periods of valid time. */
    beliefs: method<(key: string, options?: BeliefsOptions) => Promise<Beliefs>>(beliefs),

    /**
     * Voids a wrong memory and saves the correct one, in one commit. If the memory was right and the world has changed,
     * `remember` the new state with `replaces` instead.
     *
     * @example
     * await memory.correct(id, 'The API listens on port 8081')
     */
    correct: method<(id: string, input: string | CorrectionInput) => Promise<WriteResult>>(correct),

    /**
     * Returns the earlier memories most similar to a new one, so that its writer can say whether it overturns any.
     * Until that is settled, a bundle that contains one of the closest shows the new memory first.
     *
     * @example
     * const { nearest } = await memory.compare((await memory.remember('We now use pnpm')).id)
     */
    compare: method<(id: string) => Promise<CompareResult>>(compare),

    /** Takes a memory out of use. It stays readable by its id, and at an earlier `knownAt`. */
    retract: method<(id: string, options?: RetractOptions) => Promise<ChangeResult>>(retract),

    /**
     * "Forget that I told you": retracts what the scope's user has said on a subject, with its replies, facts and earlier versions.
     *
     * @example
     * await memory.disregard('my pregnancy')
     */
    disregard: method<(subject: string) => Promise<Disregarding>>(disregard),

    /** Confirms that a memory in use is right, which raises the trust of the agent that wrote it. Owners only. */
    confirm: method<(id: string) => Promise<ChangeResult>>(confirm),

    /** Records that the caller found a memory still true of its anchored code, as it is now in the handle's checkout. */
    revalidate: method<(id: string) => Promise<RevalidateResult>>(revalidate),

    /**
     * Moves a memory to another scope, under a new id. An agent can only propose a move to all projects.
     *
     * @example
     * await memory.move(id, { user: 'alice' })
     */
    move: method<(id: string, scope: Scope) => Promise<MoveResult>>(move),

    /**
     * Relates two memories. The result describes `from`, except that for `supersedes` it describes `to`.
     *
     * @example
     * await memory.relate(decision.id, 'depends_on', constraint.id)
     */
    relate: method<(from: string, type: RelationType, to: string) => Promise<ChangeResult>>(relate),

    /** Ends a relation. Ending `supersedes` undoes the replacement. With `repeats`, an owner cuts an inferred citation. */
    unrelate:
      method<(from: string, type: RelationType | 'repeats', to: string) => Promise<ChangeResult>>(
        unrelate,
      ),

    /** The memories reachable from this one through relations, nearest first. */
    related: method<(id: string, options?: RelatedOptions) => Promise<Related>>(related),

    /** For callers that keep copies: which of the given memories are erased, and when the whole scope was last erased. */
    erasures: method<(options?: ErasuresOptions) => Promise<Erasures>>(erasures),

    /** The review queue: pending and quarantined writes, challenges and conflicts. Owners only. */
    review: {
      /** A page of the queue, newest first. */
      list: method<(options?: ReviewOptions) => Promise<Page<ReviewItem>>>(listReviews),
      /** Accepts the memory and ends those that it conflicts with, or grants a requested retraction. */
      accept: method<(id: string, options?: AcceptOptions) => Promise<ChangeResult>>(accept),
      /** Voids the memory, so that later writes of its values wait for review, or declines a requested retraction. */
      reject: method<(id: string, options?: VerdictOptions) => Promise<ChangeResult>>(reject),
      /** Accepts the memory, and keeps those that it conflicts with. */
      coexist: method<(id: string, options?: VerdictOptions) => Promise<ChangeResult>>(coexist),
    },

    /** Optional rules for the keys of claims. */
    keys: {
      /**
       * Sets a key's rules from now on, for all who see this handle's scope. Owners only.
       *
       * @example
       * await memory.keys.define('languages', { type: 'string', many: true })
       */
      define: method<(key: string, options?: KeyOptions) => Promise<KeyDefinition>>(defineKey),
      list: method<(options?: KeyListOptions) => Promise<Page<KeyDefinition>>>(listKeys),
      /** The keys that have claims, by subject and scope, most recently used first. */
      used: method<(options?: UsedKeyOptions) => Promise<Page<UsedKey>>>(usedKeys),
    },
  }
}
