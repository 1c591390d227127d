import { beforeEach, inject } from 'vitest'

beforeEach(({ skip }) => skip(!inject('postgres'), 'there is no PostgreSQL'))
