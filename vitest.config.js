import { defineConfig } from 'vitest/config'

const project = (name, include, more = {}) => ({
  test: {
    name,
    include,
    // No test measures time. This only ends one that hangs.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    // Far from UTC, so that a slip into local time shows.
    env: { TZ: 'Pacific/Auckland', ASKNOWN_SECRET: '' },
    ...more,
  },
})

// Tests of the surfaces keep one core free, since they start hooks, which give up when they are slow.
const ON_EVERY_CORE = { maxWorkers: '100%', sequence: { groupOrder: 1 } }
const ON_SQLITE = { provide: { engine: 'sqlite' } }

export default defineConfig({
  test: {
    projects: [
      project('surfaces', ['test/*.test.ts', 'test/{cli,mcp,server}/*.test.ts'], ON_SQLITE),
      project('dashboard', ['test/dashboard/*.test.ts'], {
        ...ON_SQLITE,
        expect: { poll: { timeout: 30_000 } },
      }),
      project('sqlite', ['test/{behaviour,simulation,formats,sqlite,model}/*.test.ts'], {
        ...ON_EVERY_CORE,
        ...ON_SQLITE,
      }),
      project('release', ['test/{contract,docs,fuzz}/*.test.ts'], {
        ...ON_EVERY_CORE,
        ...ON_SQLITE,
      }),
      project('limits', ['test/limits/*.test.ts'], {
        ...ON_EVERY_CORE,
        ...ON_SQLITE,
        execArgv: ['--max-old-space-size=256'],
      }),
      project('client', ['test/behaviour/*.test.ts'], {
        ...ON_EVERY_CORE,
        provide: { engine: 'sqlite', remote: true },
        // Its writers open the store themselves, so a client would add nothing.
        exclude: ['test/behaviour/processes.test.ts'],
      }),
      project(
        'postgres',
        ['test/{behaviour,simulation,formats,postgres}/*.test.ts', 'test/docs/snippets.test.ts'],
        {
          ...ON_EVERY_CORE,
          provide: { engine: 'postgres' },
          globalSetup: 'test/support/postgres-setup.ts',
          setupFiles: 'test/support/postgres-file.ts',
        },
      ),
    ],
  },
})
