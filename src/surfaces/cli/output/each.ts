import type { Command } from 'commander'
import { isRefusal } from '../../../model/errors.ts'
import { show, warn } from './output.ts'

/**
 * Runs `work` for each id, and prints the results (as JSON, a list unless there is one id). A refused
 * id does not stop the rest.
 */
export async function showEach<T>(
  command: Command,
  ids: readonly string[],
  work: (id: string) => Promise<{ result: T; words: string }>,
): Promise<void> {
  const done: { result: T; words: string }[] = []
  for (const id of new Set(ids)) {
    try {
      done.push(await work(id))
    } catch (error) {
      if (ids.length === 1 || !isRefusal(error)) throw error
      warn(`${error.code}: ${error.message}`)
      process.exitCode = 1
    }
  }
  const results = done.map(({ result }) => result)
  show(command, ids.length === 1 ? results[0] : results, () =>
    done.map(({ words }) => words).join('\n'),
  )
}
