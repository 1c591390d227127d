import { afterAll, beforeAll, beforeEach, inject } from 'vitest'
import { startPostgres } from './postgres-server.ts'

/** A server for one file's tests, which administer or kill it. It is filled in before they run. */
export function ownServer() {
  const server = {}
  const available = !inject('missing').includes('initdb')
  beforeAll(async () => available && Object.assign(server, await startPostgres()))
  beforeEach(({ skip }) => skip(!available, 'initdb is not on the PATH'))
  afterAll(() => server.stop?.())
  return server
}
