import { existsSync, statfsSync } from 'node:fs'
import { defineConfig } from 'vitest/config'
import { breaking } from './test/breaks/plugin.js'

// Syncs to a real disk would take most of the time, and no test relies on them: the simulation makes its own power cuts.
const IN_MEMORY = '/dev/shm'
const freeBytes = ({ bavail, bsize }) => bavail * bsize
if (existsSync(IN_MEMORY) && freeBytes(statfsSync(IN_MEMORY)) > 4 * 2 ** 30)
  process.env.TMPDIR = IN_MEMORY

const project = (name, include, more = {}) => ({
  plugins: breaking(),
  test: {
    name,
    include,
    // No test measures time. This only ends one that hangs.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    // Far from UTC, so that a slip into local time shows.
    env: { TZ: 'Pacific/Auckland', ASKNOWN_SECRET: '' },
    // Loading the source again for each file would take longer than most files' tests.
    isolate: false,
    maxWorkers: '100%',
    provide: { engine: 'sqlite' },
    ...more,
  },
})

/** These keep both cores busy with processes of their own, or with real models. */
const HEAVY = [
  'test/behaviour/processes.test.ts',
  'test/docs/snippets.test.ts',
  'test/server/small-heap.test.ts',
  'test/simulation/*.test.ts',
  'test/sqlite/local-models.test.ts',
]

export default defineConfig({
  test: {
    projects: [
      project('pure', ['test/{model,contract,fuzz}/*.test.ts']),
      project('sqlite', ['test/{behaviour,formats,sqlite}/*.test.ts'], { exclude: HEAVY }),
      project('surfaces', ['test/*.test.ts', 'test/{cli,mcp,server,docs}/*.test.ts'], {
        exclude: HEAVY,
      }),
      project('limits', ['test/limits/*.test.ts'], {
        execArgv: ['--max-old-space-size=256'],
        isolate: true,
      }),

      project('heavy', HEAVY),
      project('hosts', ['test/hosts/*.test.ts']),
      project('dashboard', ['test/dashboard/*.test.ts'], {
        expect: { poll: { timeout: 30_000 } },
        isolate: true,
      }),
      project(
        'postgres',
        ['test/{behaviour,simulation,formats,postgres}/*.test.ts', 'test/docs/snippets.test.ts'],
        {
          provide: { engine: 'postgres' },
          globalSetup: 'test/support/postgres-setup.ts',
          setupFiles: 'test/support/postgres-file.ts',
        },
      ),
      project('client', ['test/behaviour/*.test.ts'], {
        provide: { engine: 'sqlite', remote: true },
        // Its writers open the store themselves, so a client would add nothing.
        exclude: HEAVY,
      }),
    ],
  },
})
