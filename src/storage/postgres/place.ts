import { WHOLE_STORE } from '../database.ts'
import type { Opening, Place } from '../place.ts'
import { AUDIT_MIGRATIONS } from './audit-format.ts'
import { LEARNING_MIGRATIONS } from './learning-format.ts'
import { MEMORY_MIGRATIONS } from './memory-format.ts'
import { type Migrations, migrate, versionOf } from './migrate.ts'
import { lease, type PostgresPool } from './pool.ts'
import { PostgresDatabase } from './postgres-database.ts'

export function postgresPlace(location: string | PostgresPool, schema = 'asknown'): Place {
  const logSchema = `${schema}_audit`
  const learningSchema = `${schema}_learn`
  const open = async <Schema>(
    name: string,
    migrations: Migrations,
    opening: Opening,
  ): Promise<PostgresDatabase<Schema>> => {
    const database = new PostgresDatabase<Schema>(await lease(location), name)
    try {
      await migrate(database, name, migrations, opening)
      return database
    } catch (error) {
      await database.close()
      throw error
    }
  }
  const has = async (name: string): Promise<boolean> => {
    const database = new PostgresDatabase(await lease(location), name)
    const version = database.read(WHOLE_STORE, (sql) => versionOf(sql, name))
    return (await version.finally(() => database.close())) > 0
  }
  return {
    name: `PostgreSQL (${schema})`,
    isLocal: false,
    openMemory: (opening) => open(schema, MEMORY_MIGRATIONS, opening),
    openLog: (opening) => open(logSchema, AUDIT_MIGRATIONS, opening),
    openLearning: (opening) => open(learningSchema, LEARNING_MIGRATIONS, opening),
    hasStore: async () => (await has(schema)) || (await has(logSchema)) || has(learningSchema),
    hasLog: () => has(logSchema),
    secretSource: (given) => ({
      find: () => given ?? (process.env.ASKNOWN_SECRET || undefined),
      remedy:
        'On PostgreSQL, give the same secret every time, as the "secret" option or in ' +
        'ASKNOWN_SECRET. For a new store, make one with: openssl rand -base64 32',
    }),
  }
}
