import { scaleLinear } from '@visx/scale'
import { unique } from '../../../../src/model/collections.ts'
import { DAY, HOUR, type Instant } from '../../../../src/model/time.ts'

/** The roundest first. */
const UNITS = [DAY, HOUR, 60_000, 1000, 1]

/**
 * One axis of the map. Its turning points are evenly spaced, since a fact may change twice in a
 * minute and then not for a year, and each stretch must be large enough to see.
 */
export class Clock {
  /** The turning points, in order. */
  readonly turns: readonly Instant[]
  /** Those, and the ends of the axis. */
  readonly #bounds: readonly Instant[]

  /** Without a margin the axis ends at its last turn. */
  constructor(turns: readonly Instant[], { marginAfter }: { marginAfter: boolean }) {
    this.turns = unique(turns).sort((a, b) => a - b)
    const [first = 0, last = 0] = [this.turns[0], this.turns.at(-1)]
    const margin = Math.max((last - first) / this.turns.length, DAY)
    this.#bounds = [first - margin, ...this.turns, ...(marginAfter ? [last + margin] : [])]
  }

  /** From times to pixels. A margin takes half the room of a stretch. */
  scale(from: number, to: number): ReturnType<typeof scaleLinear<number>> {
    const steps = this.#bounds.map((_, at) => Math.min(Math.max(at - 0.5, 0), this.turns.length))
    const pixels = scaleLinear({ domain: [0, steps.at(-1) ?? 1], range: [from, to] })
    return scaleLinear({ domain: [...this.#bounds], range: steps.map(pixels), clamp: true })
  }

  /** The roundest time near this one that is in the same stretch. */
  rounded(time: number): Instant {
    const stretch = this.#stretchOf(time)
    const candidates = UNITS.map((unit) => Math.round(time / unit) * unit)
    return candidates.find((one) => this.#stretchOf(one) === stretch) ?? Math.floor(time)
  }

  /** A time in the middle of each stretch. */
  middles(): Instant[] {
    return this.#bounds
      .slice(1)
      .map((end, at) => this.rounded((end + (this.#bounds[at] ?? end)) / 2))
  }

  #stretchOf(time: number): number {
    return this.turns.findLastIndex((turn) => turn <= time)
  }
}
