import { useQuery } from '@tanstack/react-query'
import type { Handle } from 'asknown'
import { useRef } from 'react'
import { codeOf } from '../../../src/model/errors.ts'
import { type Answer, useMemory } from './calls.ts'
import { isInDoubt } from './handles.ts'

export interface Preview<T> extends Answer<T> {
  /** It has been shown, or it may be done. */
  canTry: boolean
  /** An earlier try has had no answer. */
  mayBeDone: boolean
  /** Makes the change, if another dry run gives what is shown. If not, it shows the new one and throws. */
  carryOut<Result>(change: () => Promise<Result>): Promise<Result>
}

/** These differ between any two dry runs. */
const INCIDENTAL = ['id', 'at', 'log', 'signature']

/** A dry run, which stays as it is on the screen until the person acts on it. `sizeOf` says how much it would change. */
export function usePreview<T>(
  key: unknown[],
  dryRun: (memory: Handle) => Promise<T>,
  sizeOf: (result: T) => number,
): Preview<T> {
  const memory = useMemory()
  const mayBeDone = useRef(false)
  const { data, error, refetch } = useQuery({
    queryKey: ['preview', ...key],
    queryFn: () => dryRun(memory),
    staleTime: 'static',
  })
  return {
    data: error ? undefined : data,
    error,
    refetch,
    mayBeDone: mayBeDone.current,
    canTry: (!error && data !== undefined) || mayBeDone.current,
    async carryOut(change) {
      const again = await refetch()
      // After a lost answer, nothing may be left to do. The same request then fetches that answer.
      const isDone =
        mayBeDone.current &&
        (again.error ? codeOf(again.error) === 'ERASED' : sizeOf(again.data as T) === 0)
      if (again.error && !isDone) throw again.error
      if (!isDone && gistOf(again.data) !== gistOf(data)) {
        const outcome = mayBeDone.current
          ? 'The last try may have been carried out'
          : 'Nothing was done'
        throw new Error(`The store has changed since the preview. ${outcome}. Look again.`)
      }
      return change().catch((error: Error) => {
        mayBeDone.current ||= isInDoubt(error)
        throw error
      })
    },
  }
}

function gistOf(result: unknown): string {
  return JSON.stringify(result, (name, value) => (INCIDENTAL.includes(name) ? undefined : value))
}
