import * as z from 'zod'
import { bearer } from '../../model/credential.ts'
import { AsknownError } from '../../model/errors.ts'
import { narrow } from '../../model/identity.ts'
import { newTokenId } from '../../model/ids.ts'
import { pageFields, pageOf, toPage } from '../../model/page.ts'
import { isWithin, type LocalScope, scope } from '../../model/scope.ts'
import { DAY, isoTime, time, toIso } from '../../model/time.ts'
import { identifier } from '../../model/validation.ts'
import type { Tables } from '../../storage/memory/tables.ts'
import { commitNumber } from '../../storage/memory/tenants.ts'
import type { TokenEnd } from '../../storage/memory/tokens.ts'
import type { Call } from '../gate/call.ts'
import { operation } from '../gate/operation.ts'
import { expectFuture } from '../govern/rules/enactment.ts'
import { mint, type TokenTerms, termsOf } from './token.ts'

const DEFAULT_LIFE = 90 * DAY

const input = bearer.extend({
  /** Default: the whole tenant. */
  scope: scope.exactOptional(),
  /** Default: in 90 days. */
  expiresAt: time.optional(),
})
export type TokenOptions = z.input<typeof input>

const tokenRecord = bearer.extend({ id: z.string(), createdAt: isoTime, expiresAt: isoTime })
export type TokenRecord = z.output<typeof tokenRecord>

const newToken = tokenRecord.extend({
  /** It is shown only this once. */
  token: z.string(),
})
export type NewToken = z.output<typeof newToken>

/** Only an owner of the whole tenant may create tokens: a token can name any actor, and a narrower scope sees more. */
export const createToken = operation({
  name: 'tokens.create',
  summary: 'Make a token',
  permission: 'administer',
  input,
  output: newToken,
  run: ({ scope: given = {}, expiresAt, ...who }, call) =>
    call.commit(async ({ tokens, state }) => {
      const { caller, keys } = call
      const { clock } = call.present
      expectFuture(expiresAt, clock)
      const terms: TokenTerms = {
        id: newTokenId(),
        ...who,
        scope: { tenant: caller.tenant, ...narrow(caller, given) },
        createdAt: clock,
        expiresAt: expiresAt ?? clock + DEFAULT_LIFE,
      }
      const { token, digest } = mint(keys, terms.id, caller.tenant)
      const sealed = keys.encrypt(JSON.stringify(terms))
      await tokens.insert({ id: terms.id, seq: commitNumber(state), digest, sealed, ended: null })
      call.record({ issued: terms.id })
      return { token, ...stated(terms) }
    }),
})

const page = z.strictObject(pageFields)
export type TokenListOptions = z.input<typeof page>

export const listTokens = operation({
  name: 'tokens.list',
  summary: 'List the tokens that are not revoked',
  permission: 'audit',
  wholeTenant: true,
  input: page,
  output: pageOf(tokenRecord),
  run: ({ limit, cursor }, call) =>
    call.read(async ({ tokens }) => {
      const found = await tokens.page(cursor, limit + 1)
      const items = found.slice(0, limit).map((token) => stated(termsOf(call.keys, token)))
      return toPage(items, found.length > limit ? found[limit - 1]?.seq : undefined)
    }),
})

export const revokeToken = operation({
  name: 'tokens.revoke',
  summary: 'Revoke a token',
  args: ['id'],
  permission: 'administer',
  input: z.strictObject({ id: identifier }),
  output: z.object({ id: z.string() }),
  run: ({ id }, call) =>
    call.commitToLedger(async (tables) => {
      if ((await tables.tokens.byIds([id])).length === 0) {
        const remedy = 'List the tokens, and give its id and not the token itself.'
        throw new AsknownError('NOT_FOUND', `id: no token of this tenant has this id. ${remedy}`)
      }
      await revoke(call, tables, [id], 'revoked')
      return { id }
    }),
})

/** For the erasure of a person. */
export async function revokeWithin(call: Call, tables: Tables, outer: LocalScope): Promise<void> {
  const all = (await tables.tokens.page()).map((token) => termsOf(call.keys, token))
  const ids = all.filter((terms) => isWithin(terms.scope, outer)).map(({ id }) => id)
  if (ids.length > 0) await revoke(call, tables, ids, 'erased')
}

async function revoke(call: Call, { tokens }: Tables, ids: string[], end: TokenEnd): Promise<void> {
  await tokens.revoke(ids, end)
  call.record({ ledger: true, revoked: ids })
}

function stated({ createdAt, expiresAt, ...terms }: TokenTerms): TokenRecord {
  return { ...terms, createdAt: toIso(createdAt), expiresAt: toIso(expiresAt) }
}
