// The layouts are those of https://sqlite.org/walformat.html and https://sqlite.org/fileformat.html.
import { existsSync, readFileSync, rmSync, statSync, truncateSync } from 'node:fs'

export const INDEX_BYTES = 100
const LOG_HEADER = 32
const FRAME_HEADER = 24

/** The header of a `-shm` file. A log that starts over gets another salt. */
export function parseIndex(header) {
  return {
    pageSize: header.readUInt16LE(14),
    frames: header.readUInt32LE(16),
    salt: header.toString('hex', 32, 40),
    checkpointed: header.readUInt32LE(96),
  }
}

/** Does to a database what a power cut may do: its log ends where it was last synced. */
export function loseUnsynced(file, synced) {
  if (!existsSync(`${file}-shm`)) return
  const { pageSize, salt, checkpointed } = parseIndex(readFileSync(`${file}-shm`))
  const frames = Math.max(checkpointed, synced?.salt === salt ? synced.frames : 0)
  const kept = LOG_HEADER + frames * (FRAME_HEADER + pageSize)
  truncateSync(`${file}-wal`, Math.min(kept, statSync(`${file}-wal`).size))
  rmSync(`${file}-shm`)
}
