import * as z from 'zod'
import { pageFields, pageOf, toPage } from '../../model/page.ts'
import { together } from '../../model/together.ts'
import { operation } from '../gate/operation.ts'

const input = z.strictObject(pageFields)
export type UsersOptions = z.input<typeof input>

const userRecord = z.object({
  user: z.string(),
  /** Whatever their standing. */
  memories: z.int(),
})
export type UserRecord = z.output<typeof userRecord>

export const listUsers = operation({
  name: 'users',
  summary: 'List the users, newest first',
  permission: 'audit',
  input,
  output: pageOf(userRecord),
  run: ({ limit, cursor = Number.MAX_SAFE_INTEGER }, call) =>
    call.read(async ({ shelves, memories }) => {
      const { scope } = call.caller
      const found = await shelves.users(scope, cursor, limit + 1)
      const items = await together(
        found.slice(0, limit).map(async ({ user }) => ({
          user,
          memories: await memories.count(await shelves.idsWithin({ ...scope, user })),
        })),
      )
      return toPage(items, found.length > limit ? found[limit - 1]?.first : undefined)
    }),
})
