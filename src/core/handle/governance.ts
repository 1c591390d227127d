import type { Checkpoint } from '../../model/audit/checkpoint.ts'
import type { PersonReceipt } from '../../model/audit/receipt.ts'
import type { Verdict } from '../../model/audit/verdict.ts'
import type { Page } from '../../model/page.ts'
import type { AccessOptions, HoldOptions, RetentionOptions } from '../../model/rules/rule.ts'
import { adopt } from '../audit/adopt.ts'
import { makeCheckpoint } from '../audit/checkpoint.ts'
import type { AuditExportOptions } from '../audit/export.ts'
import { exportEvents } from '../audit/export.ts'
import type { AuditEvent, AuditListOptions } from '../audit/list.ts'
import { listEvents } from '../audit/list.ts'
import type { VerifyOptions } from '../audit/verify.ts'
import { verify } from '../audit/verify.ts'
import type { ExportOptions, ExportPage } from '../export/export.ts'
import { exportMemories } from '../export/export.ts'
import type { ImportOptions } from '../export/import.ts'
import { importExport } from '../export/import.ts'
import type { ImportResult } from '../export/intake.ts'
import type { Census, CensusOptions } from '../govern/census.ts'
import { census } from '../govern/census.ts'
import type { ForgetOptions, ForgetResult } from '../govern/erasure/forget.ts'
import { forget } from '../govern/erasure/forget.ts'
import type { Selection } from '../govern/erasure/selection.ts'
import { unblock } from '../govern/erasure/unblock.ts'
import type { SecretPatterns } from '../govern/patterns.ts'
import { addPattern, listPatterns, removePattern } from '../govern/patterns.ts'
import type { PersonEraseOptions } from '../govern/person/erase.ts'
import { erasePerson } from '../govern/person/erase.ts'
import type { PersonExport, PersonExportOptions } from '../govern/person/export.ts'
import { exportPerson } from '../govern/person/export.ts'
import type { PersonFindings, PersonFindOptions } from '../govern/person/find.ts'
import { findPerson } from '../govern/person/find.ts'
import type { PersonOptions } from '../govern/person/request.ts'
import { restrictPerson, unrestrictPerson } from '../govern/person/restrict.ts'
import type { Posture } from '../govern/posture.ts'
import { posture } from '../govern/posture.ts'
import type { RetentionRule } from '../govern/retention/rules.ts'
import {
  addRetentionRule,
  listRetentionRules,
  removeRetentionRule,
} from '../govern/retention/rules.ts'
import type { RetentionReport, RetentionRunOptions } from '../govern/retention/run.ts'
import { runRetention } from '../govern/retention/run.ts'
import { unarchive } from '../govern/retention/unarchive.ts'
import type { ExplainOptions, Explanation } from '../govern/rules/explain.ts'
import { explain } from '../govern/rules/explain.ts'
import type { LegalHold } from '../govern/rules/holds.ts'
import { listHolds, placeHold, releaseHold } from '../govern/rules/holds.ts'
import type { RuleListOptions } from '../govern/rules/listing.ts'
import type { AccessRule } from '../govern/rules/policy.ts'
import { addAccessRule, listAccessRules, removeAccessRule } from '../govern/rules/policy.ts'
import type { ActorListOptions, ActorRecord } from '../govern/trust/actors.ts'
import { listActors, resetActor } from '../govern/trust/actors.ts'
import type { Exposure, ExposureOptions, ReadersOptions } from '../govern/trust/exposure.ts'
import { exposure, readers } from '../govern/trust/exposure.ts'
import type { Undoing, UndoOptions } from '../govern/trust/undo.ts'
import { undo } from '../govern/trust/undo.ts'
import type { UserRecord, UsersOptions } from '../govern/users.ts'
import { listUsers } from '../govern/users.ts'
import type { LogPage } from '../log/pages.ts'
import type { BundlesOptions, PastBundle } from '../recall/past-bundles.ts'
import { pastBundles } from '../recall/past-bundles.ts'
import type { NewToken, TokenListOptions, TokenOptions, TokenRecord } from '../tokens/tokens.ts'
import { createToken, listTokens, revokeToken } from '../tokens/tokens.ts'
import type { DoctorReport } from '../upkeep/doctor.ts'
import { doctor } from '../upkeep/doctor.ts'
import type { UpkeepOptions, UpkeepReport } from '../upkeep/upkeep.ts'
import { upkeep } from '../upkeep/upkeep.ts'

import type { Bind } from './method.ts'

/** The calls for owners. Auditors can make those that only report, and reveal no memory text. */
export function governance(method: Bind) {
  return {
    /**
     * Erases memories and everything that cites them, down to the bytes on disk.
     *
     * @example
     * await memory.forget({ scope: { user: 'alice' } })
     */
    forget: method<(options: ForgetOptions) => Promise<ForgetResult>>(forget),

    /** Lets the text of erased memories be saved again. */
    unblock: method<(selection: Selection) => Promise<{ unblocked: number }>>(unblock),

    /** Checks the databases, the index, erasure and the audit log. */
    doctor: method<() => Promise<DoctorReport>>(doctor),

    /** Verifies the log, applies retention, archives weak memories and finishes erasures. Call it daily. */
    upkeep: method<(options?: UpkeepOptions) => Promise<UpkeepReport>>(upkeep),

    /** A page of the memories within the handle's scope, with their history, as records for `import`. */
    export: method<(options?: ExportOptions) => Promise<ExportPage>>(exportMemories),

    /**
     * Imports the records of an export, in order, keeping their ids, authors and times.
     *
     * @example
     * await there.import((await here.export({ cursor })).items)
     */
    import:
      method<(records: readonly unknown[], options?: ImportOptions) => Promise<ImportResult>>(
        importExport,
      ),

    /** Technical facts for a legal review. For a handle on the whole tenant. */
    posture: method<() => Promise<Posture>>(posture),

    /** How many memories within the scope have each standing, temperature, kind, user and project. */
    census: method<(options?: CensusOptions) => Promise<Census>>(census),

    /** A page of the users that have memories within the scope, newest first. */
    users: method<(options?: UsersOptions) => Promise<Page<UserRecord>>>(listUsers),

    /** The agents that write here. */
    actors: {
      /** A page of the writers, newest first, each with its trust and the outcomes behind it. */
      list: method<(options?: ActorListOptions) => Promise<Page<ActorRecord>>>(listActors),
      /**
       * Undoes an actor's work: its memories, and those that cite them, become void, and the memories that it replaced
       * or retracted are in use again.
       *
       * @example
       * await memory.actors.undo('web-agent', { since: '2026-03-01', dryRun: true })
       */
      undo: method<(actor: string, options?: UndoOptions) => Promise<Undoing>>(undo),
      /** Who was shown the actor's memories, according to the audit log. */
      exposure:
        method<(actor: string, options?: ExposureOptions) => Promise<LogPage<Exposure>>>(exposure),
      /** Resets the actor's trust to that of a new writer. */
      reset: method<(actor: string) => Promise<{ reset: number }>>(resetActor),
    },

    /** Access rules. A denial wins over every role and grant. */
    policy: {
      /**
       * Adds a rule, replacing any with the same name. It applies at once, in every process.
       *
       * @example
       * await memory.policy.add('health-for-care-only', {
       *   effect: 'deny',
       *   actions: ['read'],
       *   memories: { tags: ['health'] },
       *   except: { purposes: ['care'] },
       * })
       */
      add: method<(name: string, options: AccessOptions) => Promise<AccessRule>>(addAccessRule),
      list: method<(options?: RuleListOptions) => Promise<Page<AccessRule>>>(listAccessRules),
      /** Removes a rule by its name or id. */
      remove: method<(name: string) => Promise<AccessRule>>(removeAccessRule),
      /** Says whether a request would be allowed, and which rule or role decides that. */
      explain: method<(request: ExplainOptions) => Promise<Explanation>>(explain),
    },

    /** How long memories are kept. */
    retention: {
      /**
       * Adds a rule, replacing any with the same name. It takes effect only in a `run`.
       *
       * @example
       * await memory.retention.add('chats', { days: 90, action: 'erase', memories: { kinds: ['turn'] } })
       */
      add: method<(name: string, options: RetentionOptions) => Promise<RetentionRule>>(
        addRetentionRule,
      ),
      list: method<(options?: RuleListOptions) => Promise<Page<RetentionRule>>>(listRetentionRules),
      remove: method<(name: string) => Promise<RetentionRule>>(removeRetentionRule),
      /** Applies the rules to the memories that are due, in one commit. */
      run: method<(options?: RetentionRunOptions) => Promise<RetentionReport>>(runRetention),
      /** Restores archived memories permanently. */
      unarchive: method<(ids: readonly string[]) => Promise<{ unarchived: number }>>(unarchive),
    },

    /** Legal holds. A memory under a hold cannot be erased. */
    holds: {
      place: method<(name: string, options?: HoldOptions) => Promise<LegalHold>>(placeHold),
      list: method<(options?: RuleListOptions) => Promise<Page<LegalHold>>>(listHolds),
      release: method<(name: string) => Promise<LegalHold>>(releaseHold),
    },

    /** Data subject requests. A person is identified by the `user` of their scope. */
    person: {
      /** Counts the person's memories, and lists other memories that mention them, for you to confirm. */
      find: method<(user: string, options?: PersonFindOptions) => Promise<PersonFindings>>(
        findPerson,
      ),
      export:
        method<(user: string, options?: PersonExportOptions) => Promise<PersonExport>>(
          exportPerson,
        ),
      /**
       * Erases the person's memories and the confirmed mentions, and signs a receipt.
       *
       * @example
       * const { items } = await memory.person.find('u-81', { names: ['Alice Martin'] })
       * const receipt = await memory.person.erase('u-81', { ids: items.map(({ id }) => id) })
       */
      erase:
        method<(user: string, options?: PersonEraseOptions) => Promise<PersonReceipt>>(erasePerson),
      /** Keeps the memories that `erase` would delete, but lets nobody read or change them. */
      restrict:
        method<(user: string, options?: PersonOptions) => Promise<PersonReceipt>>(restrictPerson),
      unrestrict: method<(user: string) => Promise<{ user: string }>>(unrestrictPerson),
    },

    /** The audit log. */
    audit: {
      /** A page of the events of callers within this scope, newest first. */
      list: method<(options?: AuditListOptions) => Promise<LogPage<AuditEvent>>>(listEvents),
      /**
       * Rebuilds what a recall returned, without erased memories, by the bundle's id or the host's label. Owners only.
       *
       * @example
       * const { items: [latest] } = await memory.audit.bundles('ticket-4711')
       */
      bundles:
        method<(idOrLabel: string, options?: BundlesOptions) => Promise<LogPage<PastBundle>>>(
          pastBundles,
        ),
      /** Who was shown a memory, latest first. It also works for an erased memory. */
      readers:
        method<(id: string, options?: ReadersOptions) => Promise<LogPage<Exposure>>>(readers),
      /** Checks the tenant's chain, and names the first bad event. */
      verify: method<(options?: VerifyOptions) => Promise<Verdict>>(verify),
      /** Verifies the chain, and signs its length and last hash. Keep the result outside the store. */
      checkpoint: method<() => Promise<Checkpoint>>(makeCheckpoint),
      /** A page of the lines that `verifyAuditExport` checks. For a handle on the whole tenant. */
      export: method<(options?: AuditExportOptions) => Promise<Page<string>>>(exportEvents),
      /** Adopts this audit log in place of a lost one. For an owner of the whole tenant. */
      adopt: method<() => Promise<{ adopted: boolean }>>(adopt),
    },

    /** The credentials that this store's server accepts. For a handle on the whole tenant. */
    tokens: {
      /**
       * Creates a token. Only its hash is stored.
       *
       * @example
       * const { token } = await memory.tokens.create({ actor: 'app', role: 'agent', narrow: ['user'] })
       */
      create: method<(options: TokenOptions) => Promise<NewToken>>(createToken),
      /** A page of the tokens that are not revoked, newest first. */
      list: method<(options?: TokenListOptions) => Promise<Page<TokenRecord>>>(listTokens),
      /** Revokes a token by its id, at once and on every server. */
      revoke: method<(id: string) => Promise<{ id: string }>>(revokeToken),
    },

    /** The tenant's custom patterns for secrets. For an owner of the whole tenant. */
    patterns: {
      list: method<() => Promise<SecretPatterns>>(listPatterns),
      /**
       * Redacts the matches of a regular expression from every later write, by any process.
       *
       * @example
       * await memory.patterns.add('employee-id', 'EMP-\\d{6}')
       */
      add: method<(kind: string, pattern: string) => Promise<SecretPatterns>>(addPattern),
      remove: method<(kind: string) => Promise<SecretPatterns>>(removePattern),
    },
  }
}
