import { useQuery } from '@tanstack/react-query'
import type { Handle } from 'asknown'
import { type Answer, useMemory } from './calls.ts'

export interface Preview<T> extends Answer<T> {
  /** Does the dry run again. If it differs from what is shown, it shows the new one and throws. */
  expectUnchanged(): Promise<void>
}

/** These differ between any two dry runs. */
const INCIDENTAL = ['id', 'at', 'log', 'signature']

/** A dry run, which stays as it is on the screen until the person acts on it. */
export function usePreview<T>(key: unknown[], dryRun: (memory: Handle) => Promise<T>): Preview<T> {
  const memory = useMemory()
  const { data, error, refetch } = useQuery({
    queryKey: ['preview', ...key],
    queryFn: () => dryRun(memory),
    staleTime: 'static',
  })
  return {
    data: error ? undefined : data,
    error,
    refetch,
    async expectUnchanged() {
      const again = await refetch({ throwOnError: true })
      if (gistOf(again.data) !== gistOf(data))
        throw new Error('The store has changed since the preview, so nothing was done. Look again.')
    },
  }
}

function gistOf(result: unknown): string {
  return JSON.stringify(result, (name, value) => (INCIDENTAL.includes(name) ? undefined : value))
}
