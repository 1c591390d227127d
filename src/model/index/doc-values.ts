import { crc32 } from 'node:zlib'
import type { Memory } from '../memory/memory.ts'
import { ORIGINS, type Origin } from '../origin.ts'
import { HOUR, type Instant } from '../time.ts'
import type { IndexEntry } from './entry.ts'

/**
 * A memory's doc values are the fields that ranking needs, so that every match can be scored without reading its row.
 * The conversation signals thus apply to all matches, and not only to the best few by keywords. The cost is that a
 * recall reads 16 bytes for each visible memory. An erased memory's doc values are all zeros.
 *
 * | Offset | Bytes | Field                                                  |
 * | ------ | ----- | ------------------------------------------------------ |
 * | 0      | 4     | the memory's `seq`                                     |
 * | 4      | 4     | a hash of its thread, or 0 unless it is a turn in one  |
 * | 8      | 4     | when it was observed, in hours since 1970              |
 * | 12     | 2     | its length in terms, without stop words                |
 * | 14     | 1     | bits 0 to 2: its importance; then its traits           |
 * | 15     | 1     | bit 0: a turn; bit 1: it has claims; then its origin   |
 */
export const DOC_VALUE_BYTES = 16
export const LENGTH_OFFSET = 12

const IS_TURN = 1
const HAS_CLAIMS = 2
const IMPORTANCE_BITS = 3

/** Doc values are stored in pages, each of which fits one 4 KB database page. */
export const DOCS_PER_PAGE = 250

export function docPageOf(slot: number): number {
  return Math.floor(slot / DOCS_PER_PAGE)
}

export function toDocValues(memory: Memory, { length, traits }: IndexEntry): Buffer {
  const turn = memory.kind === 'turn'
  const flags = (turn ? IS_TURN : 0) | (memory.claimCount > 0 ? HAS_CLAIMS : 0)
  const bytes = Buffer.allocUnsafe(DOC_VALUE_BYTES)
  bytes.writeUInt32LE(memory.seq, 0)
  bytes.writeUInt32LE(turn && memory.thread !== undefined ? crc32(memory.thread) || 1 : 0, 4)
  bytes.writeInt32LE(Math.floor(memory.observedAt / HOUR), 8)
  bytes.writeUInt16LE(Math.min(length, 0xffff), LENGTH_OFFSET)
  bytes.writeUInt8(memory.importance | (traits << IMPORTANCE_BITS), 14)
  bytes.writeUInt8(flags | (ORIGINS.indexOf(memory.origin) << 2), 15)
  return bytes
}

/** A copy of the page with the doc values of these slots zeroed. */
export function withoutDocs(page: Uint8Array, slots: readonly number[]): Buffer {
  const blanked = Buffer.from(page)
  for (const slot of slots) {
    const start = (slot % DOCS_PER_PAGE) * DOC_VALUE_BYTES
    blanked.fill(0, start, start + DOC_VALUE_BYTES)
  }
  return blanked
}

export interface Survey {
  size: number
  totalLength: number
  /** `size` and `totalLength` for the memories that are not turns. */
  notes: { size: number; totalLength: number }
  /** How many are turns in a thread. */
  turns: number
  /** The greatest `seq`. */
  newest: number
  /** Whether any memory has claims, including the absent ones. */
  hasClaims: boolean
}

/** Reads a packed array of doc values. */
export class DocValues {
  readonly count: number
  readonly #view: DataView

  constructor(bytes: Uint8Array) {
    this.count = bytes.length / DOC_VALUE_BYTES
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  }

  static of(parts: readonly Uint8Array[]): DocValues {
    return new DocValues(parts.length === 1 ? (parts[0] as Uint8Array) : Buffer.concat(parts))
  }

  /** Flags in `absent` the memories that are erased, newer than `lastSeq` or filtered out, and totals the rest. */
  survey(
    absent: Uint8Array,
    { lastSeq, onlyClaimants = false }: { lastSeq: number; onlyClaimants?: boolean },
  ): Survey {
    // Every recall runs this loop over every memory, so it reads the bytes directly.
    const view = this.#view
    const needed = onlyClaimants ? HAS_CLAIMS : 0
    const { count } = this
    let size = 0
    let totalLength = 0
    let turns = 0
    const notes = { size: 0, totalLength: 0 }
    let newest = 0
    let allFlags = 0
    for (let at = 0; at < count; at++) {
      const start = at * DOC_VALUE_BYTES
      const seq = view.getUint32(start, true)
      const lengthAndBits = view.getInt32(start + LENGTH_OFFSET, true)
      const flags = lengthAndBits >>> 24
      allFlags |= flags
      if (seq === 0 || seq > lastSeq || (flags & needed) !== needed) absent[at] = 1
      else if (absent[at] === 0) {
        size++
        totalLength += lengthAndBits & 0xffff
        if (!(flags & IS_TURN)) {
          notes.size++
          notes.totalLength += lengthAndBits & 0xffff
        } else if (view.getInt32(start + 4, true) !== 0) turns++
        if (seq > newest) newest = seq
      }
    }
    return { size, totalLength, notes, turns, newest, hasClaims: (allFlags & HAS_CLAIMS) !== 0 }
  }

  /** 0 for an erased memory. */
  seq(at: number): number {
    return this.#view.getUint32(at * DOC_VALUE_BYTES, true)
  }

  thread(at: number): number {
    return this.#view.getInt32(at * DOC_VALUE_BYTES + 4, true)
  }

  observedAt(at: number): Instant {
    return this.#view.getInt32(at * DOC_VALUE_BYTES + 8, true) * HOUR
  }

  length(at: number): number {
    return this.#view.getUint16(at * DOC_VALUE_BYTES + LENGTH_OFFSET, true)
  }

  importance(at: number): number {
    return this.#view.getUint8(at * DOC_VALUE_BYTES + 14) & ((1 << IMPORTANCE_BITS) - 1)
  }

  hasTrait(at: number, trait: number): boolean {
    return ((this.#view.getUint8(at * DOC_VALUE_BYTES + 14) >> IMPORTANCE_BITS) & trait) !== 0
  }

  isTurn(at: number): boolean {
    return (this.#view.getUint8(at * DOC_VALUE_BYTES + 15) & IS_TURN) !== 0
  }

  hasClaims(at: number): boolean {
    return (this.#view.getUint8(at * DOC_VALUE_BYTES + 15) & HAS_CLAIMS) !== 0
  }

  origin(at: number): Origin | undefined {
    return ORIGINS[this.#view.getUint8(at * DOC_VALUE_BYTES + 15) >> 2]
  }
}
