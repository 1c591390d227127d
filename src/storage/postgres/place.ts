import type { Opening, Place } from '../engine/place.ts'
import { WHOLE_STORE } from '../sql/database.ts'
import { AUDIT_MIGRATIONS } from './audit-format.ts'
import { LEARNING_MIGRATIONS } from './learning-format.ts'
import type { Lender } from './lease.ts'
import { MEMORY_MIGRATIONS } from './memory-format.ts'
import { type Migrations, migrate, versionOf } from './migrate.ts'
import type { SchemaNames } from './opening.ts'
import { PostgresDatabase } from './postgres-database.ts'

export function postgresPlace(lease: Lender, schema = 'asknown'): Place {
  const memory = { schema, tenantsTable: 'tenants' }
  const log = { schema: `${schema}_audit`, tenantsTable: 'heads' }
  const learning = { schema: `${schema}_learn`, tenantsTable: 'progress' }
  const open = async <Schema>(
    names: SchemaNames,
    migrations: Migrations,
    opening: Opening,
  ): Promise<PostgresDatabase<Schema>> => {
    const database = new PostgresDatabase<Schema>(await lease(), names)
    try {
      await migrate(database, names.schema, migrations, opening)
      return database
    } catch (error) {
      await database.close()
      throw error
    }
  }
  const has = async (names: SchemaNames): Promise<boolean> => {
    const database = new PostgresDatabase(await lease(), names)
    const version = database.read(WHOLE_STORE, ({ sql }) => versionOf(sql, names.schema))
    return (await version.finally(() => database.close())) > 0
  }
  return {
    name: `PostgreSQL (${schema})`,
    isLocal: false,
    openMemory: (opening) => open(memory, MEMORY_MIGRATIONS, opening),
    openLog: (opening) => open(log, AUDIT_MIGRATIONS, opening),
    openLearning: (opening) => open(learning, LEARNING_MIGRATIONS, opening),
    hasStore: async () => (await has(memory)) || (await has(log)) || has(learning),
    hasLog: () => has(log),
    secretSource: (given) => ({
      find: () => given ?? (process.env.ASKNOWN_SECRET || undefined),
      remedy:
        'On PostgreSQL, give the same secret every time, as the "secret" option or in ' +
        'ASKNOWN_SECRET. For a new store, make one with: openssl rand -base64 32',
    }),
  }
}
