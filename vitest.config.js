import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // No test measures time. This only ends one that hangs.
    testTimeout: 120_000,
    // Far from UTC, so that a slip into local time shows.
    env: { TZ: 'Pacific/Auckland' },
  },
})
