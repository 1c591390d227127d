// Runs around each file of tests on PostgreSQL.
import { afterAll, beforeEach, inject } from 'vitest'
import { dropSharedSchemas } from './shared-schemas.ts'

beforeEach(({ skip }) => skip(!inject('postgres'), 'there is no PostgreSQL'))
afterAll(dropSharedSchemas)
