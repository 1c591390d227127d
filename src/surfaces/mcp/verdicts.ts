import { randomBytes } from 'node:crypto'
import {
  acceptedContent,
  type ClientCapabilities,
  createRequestStateCodec,
  type InputRequiredResult,
  inputRequired,
  type RequestStateCodec,
  type ServerContext,
} from '@modelcontextprotocol/server'
import * as z from 'zod'
import type { Handle } from '../../core/handle/handle.ts'
import type { ReviewItem } from '../../core/review/list.ts'
import { toClaimEntry, toEntry } from '../../model/prompt/frame.ts'

/** The signed state that passes through the client while the user is asked. */
export interface Asked {
  id: string
  /** The folder that the client named for the call. */
  root: string | undefined
  /** The id of the question that the user saw, so that their answer cannot settle a different one. */
  shown: string
  /** The call's original reply, returned if the user gives no verdict. */
  reply: string
}

const answer = z.object({ verdict: z.enum(['accept', 'reject', 'coexist']) })

const CLAIMS_SHOWN = 8
const SECONDS_TO_ANSWER = 3600

const REQUESTS: Record<ReviewItem['question'], string> = {
  withdraw: 'withdraw this memory',
  void: 'void this memory, as never true',
  correct: 'correct the first memory with the second',
  replace: 'replace the first memory with the second',
  conflict: 'replace the first memory with the second',
  hold: 'add this memory',
  move: 'use this memory in all projects',
}

type ReviewerIn = (root: Asked['root']) => Promise<Handle | undefined>

/** Lets the user settle a challenge in their client. No tool argument is ever passed to the owner's handle. */
export class Verdicts {
  readonly verify: RequestStateCodec<Asked>['verify']
  readonly #reviewerIn: ReviewerIn
  readonly #codec: RequestStateCodec<Asked>

  constructor(reviewerIn: ReviewerIn, key: Uint8Array = randomBytes(32)) {
    this.#reviewerIn = reviewerIn
    this.#codec = createRequestStateCodec<Asked>({ key, ttlSeconds: SECONDS_TO_ANSWER })
    this.verify = this.#codec.verify
  }

  /**
   * Asks the user for a verdict. Protocol revision 2026-07-28 asks by returning a result, and the client
   * repeats the call. Earlier revisions send a request to the client. If that fails, the reply must
   * still say that the write is stored.
   */
  async ask(
    { id, root, reply }: Omit<Asked, 'shown'>,
    { mcpReq }: ServerContext,
  ): Promise<string | InputRequiredResult> {
    const item = await itemOf(await this.#reviewerIn(root), id)
    if (item?.because !== 'challenge') return reply
    const choices = [
      { const: 'accept', title: 'Yes, make the change' },
      { const: 'reject', title: 'No, keep mine' },
      ...(item.against.length > 0 ? [{ const: 'coexist', title: 'Keep both' }] : []),
    ]
    const verdict = inputRequired.elicit({
      message: describe(item),
      requestedSchema: {
        type: 'object',
        properties: { verdict: { type: 'string', title: 'Your verdict', oneOf: choices } },
        required: ['verdict'],
      },
    })
    const asked = { id, root, shown: item.questionId, reply }
    if (mcpReq.envelope) {
      const requestState = await this.#codec.mint(asked)
      return inputRequired({ inputRequests: { verdict }, requestState })
    }
    const options = { timeout: SECONDS_TO_ANSWER * 1000, signal: mcpReq.signal }
    return this.settle(asked, { verdict: await mcpReq.send(verdict, options).catch(() => ({})) })
  }

  /** Declining the question is no verdict: the challenge then stays in the queue. */
  async settle(
    { id, root, shown, reply }: Asked,
    responses: Record<string, unknown> = {},
  ): Promise<string> {
    const { verdict } = acceptedContent(responses, 'verdict', answer) ?? {}
    const reviewer = await this.#reviewerIn(root)
    const item = verdict && (await itemOf(reviewer, id))
    if (!reviewer || !verdict || !item || item.questionId !== shown) return reply
    const { note: _note, reason: _reason, ...result } = JSON.parse(reply)
    await reviewer.review[verdict](id, { questionId: shown })
    const { standing, reason } = await reviewer.get(result.id)
    return JSON.stringify({ ...result, standing, reason, note: `The user's verdict: ${verdict}.` })
  }
}

async function itemOf(reviewer: Handle | undefined, id: string): Promise<ReviewItem | undefined> {
  return (await reviewer?.review.list({ id }))?.items[0]
}

/** An elicitation capability that names no mode means form mode. */
export function showsForms({ elicitation }: ClientCapabilities = {}): boolean {
  return elicitation !== undefined && (elicitation.form !== undefined || !elicitation.url)
}

function describe(item: ReviewItem): string {
  const own = [toEntry(item), ...item.claims.slice(0, CLAIMS_SHOWN).map(toClaimEntry)].join('\n')
  const unshown = item.claims.length - CLAIMS_SHOWN
  return [
    `Your agent asks to ${REQUESTS[item.question]}.`,
    ...item.against.map(toEntry),
    unshown > 0 ? `${own}\nIt makes ${unshown} more claims.` : own,
  ].join('\n\n')
}
