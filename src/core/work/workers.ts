import type { TenantState } from '../../storage/memory/tenants.ts'
import { type Draining, type Job, Worker, type WorkReport } from './worker.ts'

export const JOBS = ['extraction', 'embedding'] as const
type Name = (typeof JOBS)[number]

/** A store's background work. Extraction goes first, since it makes memories to be embedded. */
export class Workers {
  extraction: Worker | undefined
  embedding: Worker | undefined
  readonly #options: { background: boolean }

  constructor(options: { background: boolean }) {
    this.#options = options
  }

  /** Separate from the constructor to break a cycle: jobs call the gate, and the gate nudges the workers. */
  employ({ extraction, embedding }: Record<Name, Job | undefined>): void {
    this.extraction = extraction && new Worker(extraction, this.#options)
    this.embedding = embedding && new Worker(embedding, this.#options)
  }

  /** Wakes the workers after a commit. */
  committed(tenant: string, { awaitsExtraction }: TenantState): void {
    this.embedding?.nudge(tenant)
    if (awaitsExtraction) this.extraction?.nudge(tenant)
  }

  /** Resumes the work that earlier processes left unfinished. */
  async resume(): Promise<void> {
    for (const worker of this.#all()) await worker.resume()
  }

  /** If one worker fails, the other still runs. The first failure is thrown at the end. */
  async drain(
    deadline: number,
    { only, onProgress, ...draining }: Draining & { only?: Name | undefined },
  ): Promise<WorkReport> {
    let total: WorkReport = { done: 0, pending: 0 }
    const plus = ({ done, pending }: WorkReport): WorkReport => ({
      done: total.done + done,
      pending: total.pending + pending,
    })
    const failures: unknown[] = []
    for (const worker of this.#all(only)) {
      total = await worker
        .drain(deadline - Date.now(), {
          ...draining,
          onProgress: onProgress && ((report) => onProgress(plus(report))),
        })
        .then(plus, (error: unknown) => {
          failures.push(error)
          return total
        })
    }
    if (failures.length > 0) throw failures[0]
    return total
  }

  async close(): Promise<void> {
    await Promise.all(this.#all().map((worker) => worker.close()))
  }

  #all(only?: Name): Worker[] {
    return (only ? [only] : JOBS).flatMap((name) => this[name] ?? [])
  }
}
