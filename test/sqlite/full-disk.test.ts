import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { expect, it } from 'vitest'
import { scratchFolder } from '../support/store.ts'

const SCRIPT = fileURLToPath(new URL('../support/small-disk.js', import.meta.url))

/** Runs a command with a disk of 16 MB at a folder, which no other process sees. */
function onSmallDisk(folder, ...command) {
  const script = 'mount -t tmpfs -o size=16m none "$0" && exec "$@"'
  const args = ['--map-root-user', '--mount', 'sh', '-c', script, folder, ...command]
  return spawnSync('unshare', args, { encoding: 'utf8', timeout: 240_000 })
}

it('gives back the room of what does not fit, and is ready just while it can log', ({ skip }) => {
  const disk = scratchFolder()
  skip(onSmallDisk(disk, 'true').status !== 0, 'This system gives a test no disk of its own.')
  const { status, stdout, stderr } = onSmallDisk(disk, process.execPath, SCRIPT, disk)
  expect(status, stderr).toBe(0)
  const usable = { hasRoom: true, recalls: ['ok'] }
  expect(JSON.parse(stdout)).toEqual({
    forget: { scrubbed: false, ...usable },
    reopened: { isSound: false, ...usable },
    again: { scrubbed: false, ...usable },
    batch: { outcome: 'UNAVAILABLE', ...usable },
    full: { readiness: 503, fails: true },
    freed: ['ok'],
    afterwards: { kept: 'Saved just before', memories: 99, isSound: true },
  })
})
