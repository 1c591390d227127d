import type { Store } from '../../../core/store.ts'
import { ProgressBar } from '../output/progress.ts'

/** Embeds all pending memories, with a progress bar, and returns how many were embedded. */
export async function embedPending(store: Pick<Store, 'work'>): Promise<number> {
  const progress = new ProgressBar('Embedding {bar} {percentage}%, {value} of {total} memories')
  try {
    const report = await store.work({
      only: 'embedding',
      onProgress: ({ done, pending }) => progress.report(done, done + pending),
    })
    return report.done
  } finally {
    progress.stop()
  }
}
