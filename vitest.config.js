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

// These mostly wait for a server, so they take every core. The rest keep one free, since they
// start hooks, which give up when they are slow.
const ON_EVERY_CORE = { maxWorkers: '100%', sequence: { groupOrder: 1 } }

export default defineConfig({
  test: {
    projects: [
      project(
        'sqlite',
        ['test/*.test.ts', 'test/{behaviour,sqlite,model,cli,mcp,server}/*.test.ts'],
        {
          provide: { engine: 'sqlite' },
        },
      ),
      project('dashboard', ['test/dashboard/*.test.ts'], {
        provide: { engine: 'sqlite' },
        expect: { poll: { timeout: 30_000 } },
      }),
      project('client', ['test/behaviour/*.test.ts'], {
        ...ON_EVERY_CORE,
        provide: { engine: 'sqlite', remote: true },
      }),
      project('postgres', ['test/{behaviour,postgres}/*.test.ts'], {
        ...ON_EVERY_CORE,
        provide: { engine: 'postgres' },
        globalSetup: 'test/support/postgres-setup.ts',
        setupFiles: 'test/support/postgres-skip.ts',
      }),
    ],
  },
})
