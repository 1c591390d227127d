import { HOUR } from '../../model/time.ts'

/** How many events of each kind are reported individually per hour. */
const SINGLY = 10

type Report = (count: number) => Promise<void>

/**
 * Keeps events that anyone can trigger from filling the disk. The first few of a kind are reported at
 * once, and the rest as one count at the end of the hour.
 */
export class LogThrottle {
  readonly #kinds = new Map<string, { seen: number; report: Report }>()
  readonly #timer = setInterval(() => void this.#flush(), HOUR).unref()

  /** `kind` must come from a bounded set, and `report` must not fail. */
  async note(kind: string, report: Report): Promise<void> {
    const seen = (this.#kinds.get(kind)?.seen ?? 0) + 1
    this.#kinds.set(kind, { seen, report })
    if (seen <= SINGLY) await report(1)
  }

  close(): Promise<void> {
    clearInterval(this.#timer)
    return this.#flush()
  }

  async #flush(): Promise<void> {
    const kinds = [...this.#kinds.values()]
    this.#kinds.clear()
    for (const { seen, report } of kinds) if (seen > SINGLY) await report(seen - SINGLY)
  }
}
