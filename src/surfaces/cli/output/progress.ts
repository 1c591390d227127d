import { SingleBar } from 'cli-progress'

/** Work that is over sooner than this, in milliseconds, shows no bar. */
const LONG_WORK = 500

/** A progress bar on standard error, if that is a terminal and the work turns out to be long. */
export class ProgressBar {
  readonly #bar: SingleBar
  readonly #due = performance.now() + LONG_WORK

  /** `format` may name `{bar}`, `{percentage}`, `{value}`, `{total}` and the fields of a report. */
  constructor(format: string) {
    this.#bar = new SingleBar({ format, clearOnComplete: true, linewrap: true })
  }

  report(done: number, total: number, fields: object = {}): void {
    if (this.#bar.isActive) {
      this.#bar.setTotal(total)
      this.#bar.update(done, fields)
    } else if (process.stderr.isTTY && performance.now() > this.#due) {
      this.#bar.start(total, done, fields)
    }
  }

  stop(): void {
    this.#bar.stop()
  }
}
