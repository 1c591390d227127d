import type { Kysely } from 'kysely'
import { ADDED_TAGS } from './duplicates.ts'
import type { MemorySchema } from './schema.ts'

/** Selects a tenant's memories, joined with their scope, their writer's scope and their duplicates' tags. */
export function withReaders(database: Kysely<MemorySchema>, tenant: string) {
  return database
    .selectFrom('memories')
    .innerJoin('shelves', (join) =>
      join.onRef('shelves.tenant', '=', 'memories.tenant').onRef('shelves.id', '=', 'shelf'),
    )
    .leftJoin('shelves as sources', (join) =>
      join.onRef('sources.tenant', '=', 'memories.tenant').onRef('sources.id', '=', 'written_from'),
    )
    .select(['shelves.scope_user', 'shelves.scope_project', 'shelves.scope_agent'])
    .select(['shelves.scope_session', 'shelves.private', ADDED_TAGS.as('added_tags')])
    .select(['sources.scope_user as from_user', 'sources.scope_project as from_project'])
    .select(['sources.scope_agent as from_agent', 'sources.scope_session as from_session'])
    .where('memories.tenant', '=', tenant)
}
