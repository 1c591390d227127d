import type { Verdict } from '../model/audit/chain.ts'
import type { Checkpoint } from '../model/audit/checkpoint.ts'
import type { PersonReceipt } from '../model/audit/receipt.ts'
import type { Page } from '../model/page.ts'
import type { AccessOptions, HoldOptions, RetentionOptions } from '../model/rules/rule.ts'
import type { AuditExportOptions } from './audit/export.ts'
import type { AuditEvent, AuditListOptions } from './audit/list.ts'
import type { VerifyOptions } from './audit/verify.ts'
import type { ExportOptions, ExportPage } from './export/export.ts'
import type { ImportOptions } from './export/import.ts'
import type { ImportResult } from './export/intake.ts'
import type { Census, CensusOptions } from './govern/census.ts'
import type { ForgetOptions, ForgetResult } from './govern/erasure/forget.ts'
import type { Selection } from './govern/erasure/selection.ts'
import type { SecretPatterns } from './govern/patterns.ts'
import type { PersonEraseOptions } from './govern/person/erase.ts'
import type { PersonExport, PersonExportOptions } from './govern/person/export.ts'
import type { PersonFindings, PersonFindOptions } from './govern/person/find.ts'
import type { PersonOptions } from './govern/person/request.ts'
import type { Posture } from './govern/posture.ts'
import type { RetentionRule } from './govern/retention/rules.ts'
import type { RetentionReport, RetentionRunOptions } from './govern/retention/run.ts'
import type { ExplainOptions, Explanation } from './govern/rules/explain.ts'
import type { LegalHold } from './govern/rules/holds.ts'
import type { RuleListOptions } from './govern/rules/listing.ts'
import type { AccessRule } from './govern/rules/policy.ts'
import type { ActorListOptions, ActorRecord } from './govern/trust/actors.ts'
import type { Exposure, ExposureOptions, ReadersOptions } from './govern/trust/exposure.ts'
import type { Undoing, UndoOptions } from './govern/trust/undo.ts'
import type { NewToken, TokenListOptions, TokenOptions, TokenRecord } from './tokens/tokens.ts'
import type { DoctorReport } from './upkeep/doctor.ts'
import type { UpkeepOptions, UpkeepReport } from './upkeep/upkeep.ts'

/** The part of a handle that is for owners. Auditors can call what only reports and shows no text. */
export interface Governance {
  /**
   * Erases memories, and all that cites them, down to the bytes.
   *
   * @example
   * await memory.forget({ scope: { user: 'alice' } })
   */
  forget(options: ForgetOptions): Promise<ForgetResult>

  /** Lets the text of erased memories be saved again. */
  unblock(selection: Selection): Promise<{ unblocked: number }>

  /** Checks the databases, the index, erasure and the audit log. */
  doctor(): Promise<DoctorReport>

  /** Verifies the log, applies retention, archives weak memories and finishes erasures. Call it daily. */
  upkeep(options?: UpkeepOptions): Promise<UpkeepReport>

  /** A page of the memories within the handle's scope, with their history, as records for `import`. */
  export(options?: ExportOptions): Promise<ExportPage>

  /**
   * Takes in records of an export, in their order, with their ids, authors and times.
   *
   * @example
   * await there.import((await here.export({ cursor })).items)
   */
  import(records: readonly unknown[], options?: ImportOptions): Promise<ImportResult>

  /** Technical facts for a legal review. For a handle on the whole tenant. */
  posture(): Promise<Posture>

  /** How many memories within the scope have each standing, temperature, kind, user and project. */
  census(options?: CensusOptions): Promise<Census>

  /** The agents that write here. */
  actors: {
    /** A page of the writers, newest first, each with its trust and what moved that. */
    list(options?: ActorListOptions): Promise<Page<ActorRecord>>
    /**
     * From now on it is as if the actor had done nothing: what it wrote and what cites that is
     * void, and what it replaced or retracted holds again.
     *
     * @example
     * await memory.actors.undo('web-agent', { since: '2026-03-01', dryRun: true })
     */
    undo(actor: string, options?: UndoOptions): Promise<Undoing>
    /** Who was shown the actor's memories, by the audit log. */
    exposure(actor: string, options?: ExposureOptions): Promise<Page<Exposure>>
    /** Gives the actor the trust of a new writer. */
    reset(actor: string): Promise<{ reset: number }>
  }

  /** Access rules. A denial wins over every role and grant. */
  policy: {
    /**
     * Makes a rule, in place of any with its name. It applies at once, in every process.
     *
     * @example
     * await memory.policy.add('health-for-care-only', {
     *   effect: 'deny',
     *   actions: ['read'],
     *   memories: { tags: ['health'] },
     *   except: { purposes: ['care'] },
     * })
     */
    add(name: string, options: AccessOptions): Promise<AccessRule>
    list(options?: RuleListOptions): Promise<Page<AccessRule>>
    /** By its name or its id. */
    remove(name: string): Promise<AccessRule>
    /** Says whether a request would be allowed, and which rule or role decides that. */
    explain(request: ExplainOptions): Promise<Explanation>
  }

  /** How long memories are kept. */
  retention: {
    /**
     * Makes a rule, in place of any with its name. It acts only in a `run`.
     *
     * @example
     * await memory.retention.add('chats', { days: 90, action: 'erase', memories: { kinds: ['turn'] } })
     */
    add(name: string, options: RetentionOptions): Promise<RetentionRule>
    list(options?: RuleListOptions): Promise<Page<RetentionRule>>
    remove(name: string): Promise<RetentionRule>
    /** Does what is due under the rules, in one commit. */
    run(options?: RetentionRunOptions): Promise<RetentionReport>
    /** Brings archived memories back, for good. */
    unarchive(ids: readonly string[]): Promise<{ unarchived: number }>
  }

  /** Legal holds. Nothing that one covers can be erased. */
  holds: {
    place(name: string, options?: HoldOptions): Promise<LegalHold>
    list(options?: RuleListOptions): Promise<Page<LegalHold>>
    release(name: string): Promise<LegalHold>
  }

  /** A request from a person, who is named by the `user` of their scope. */
  person: {
    /** Counts their memories, and lists the others that mention them, for you to confirm. */
    find(user: string, options?: PersonFindOptions): Promise<PersonFindings>
    export(user: string, options?: PersonExportOptions): Promise<PersonExport>
    /**
     * Erases their memories and the confirmed ones, and signs a receipt.
     *
     * @example
     * const { items } = await memory.person.find('u-81', { names: ['Alice Martin'] })
     * const receipt = await memory.person.erase('u-81', { ids: items.map(({ id }) => id) })
     */
    erase(user: string, options?: PersonEraseOptions): Promise<PersonReceipt>
    /** The same memories are kept, and nobody can read or change them. */
    restrict(user: string, options?: PersonOptions): Promise<PersonReceipt>
    unrestrict(user: string): Promise<{ user: string }>
  }

  /** The audit log. */
  audit: {
    /** A page of the events of callers within this scope, newest first. */
    list(options?: AuditListOptions): Promise<Page<AuditEvent>>
    /** Who was shown a memory, the latest first. It also answers for one that is erased. */
    readers(id: string, options?: ReadersOptions): Promise<Page<Exposure>>
    /** Checks the tenant's chain, and names the first bad event. */
    verify(options?: VerifyOptions): Promise<Verdict>
    /** Checks the chain, and signs how far it has come. Keep the result elsewhere. */
    checkpoint(): Promise<Checkpoint>
    /** A page of the lines that `verifyAuditExport` checks. For a handle on the whole tenant. */
    export(options?: AuditExportOptions): Promise<Page<string>>
    /** Goes on with this log in place of one that is lost. For an owner of the whole tenant. */
    adopt(): Promise<{ adopted: boolean }>
  }

  /** The credentials that a server of this store takes. For a handle on the whole tenant. */
  tokens: {
    /**
     * Makes a token, of which only a hash is kept.
     *
     * @example
     * const { token } = await memory.tokens.create({ actor: 'app', role: 'agent', narrow: ['user'] })
     */
    create(options: TokenOptions): Promise<NewToken>
    /** A page of those that are not revoked, newest first. */
    list(options?: TokenListOptions): Promise<Page<TokenRecord>>
    /** By its id. No server takes it from then on. */
    revoke(id: string): Promise<{ id: string }>
  }

  /** The tenant's own kinds of secret. For an owner whose scope is the whole tenant. */
  patterns: {
    list(): Promise<SecretPatterns>
    /**
     * Redacts the matches of a regular expression from every later write, by any process.
     *
     * @example
     * await memory.patterns.add('employee-id', 'EMP-\\d{6}')
     */
    add(kind: string, pattern: string): Promise<SecretPatterns>
    remove(kind: string): Promise<SecretPatterns>
  }
}
