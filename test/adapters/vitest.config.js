import { defineConfig } from 'vitest/config'

// Apart from the other tests, since the frameworks are slow to load and the example installs Next.js.
export default defineConfig({
  test: {
    include: ['test/adapters/*.test.ts'],
    provide: { engine: 'sqlite' },
    globalSetup: 'test/support/postgres-setup.ts',
    // No test measures time. This only ends one that hangs.
    testTimeout: 900_000,
    hookTimeout: 300_000,
    env: {
      ASKNOWN_SECRET: '',
      LANGSMITH_TRACING: 'false',
      NEXT_TELEMETRY_DISABLED: '1',
    },
  },
})
