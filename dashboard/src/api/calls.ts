import { useInfiniteQuery, useMutation, useQuery, useQueryClient } from '@tanstack/react-query'
import type { Handle, Page } from 'asknown'
import { useEffect, useRef } from 'react'
import type { Permission } from '../../../src/model/identity.ts'
import { useViewpoint } from './address.ts'
import { usePagesBefore } from './places.ts'
import { useSession } from './session.ts'

/** An answer that may be on its way. A failure drops older data, which may be erased or denied by now. */
export interface Answer<T> {
  data: T | undefined
  error: Error | null
  refetch(): unknown
}

export interface Pages<T> extends Answer<T[]> {
  /** Asks for the next page, while there is one. */
  more: (() => void) | undefined
  isAdding: boolean
}

export type PageReader<T, More = unknown> = (
  memory: Handle,
  cursor: string | undefined,
) => Promise<Page<T> & More>

export function useMemory(): Handle {
  return useSession().handleIn(useViewpoint().scope)
}

/** Whether to offer a change. A change is made in the present, so none is offered at another time. */
export function useMayChange(permission: Permission): boolean {
  const { isPresent } = useViewpoint()
  return useSession().may(permission) && isPresent
}

/** `key` must hold all that `read` depends on, besides the scope. */
export function useRead<T>(key: unknown[], read: (memory: Handle) => Promise<T>): Answer<T> {
  const memory = useMemory()
  const queryKey = [useViewpoint().scope, ...key]
  const { data, error, refetch } = useQuery({ queryKey, queryFn: () => read(memory) })
  return { data: error ? undefined : data, error, refetch }
}

/** `whole` has the pages as they came, for what they say besides their items. */
export function usePages<T, More>(
  key: unknown[],
  read: PageReader<T, More>,
): Pages<T> & { whole: More[] } {
  const memory = useMemory()
  const query = useInfiniteQuery({
    queryKey: [useViewpoint().scope, ...key],
    queryFn: ({ pageParam }) => read(memory, pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ cursor }) => cursor,
  })
  const loaded = query.data?.pages.length ?? 0
  const isShort = loaded < usePagesBefore(key, loaded) && query.hasNextPage && !query.error
  const { isFetching, fetchNextPage } = query
  useEffect(
    () => void (isShort && !isFetching && fetchNextPage()),
    [isShort, isFetching, fetchNextPage],
  )
  return {
    data: query.error ? undefined : query.data?.pages.flatMap(({ items }) => items),
    whole: (!query.error && query.data?.pages) || [],
    error: query.error,
    refetch: query.refetch,
    more: query.hasNextPage ? () => query.fetchNextPage() : undefined,
    isAdding: query.isFetchingNextPage,
  }
}

export interface Change<Result, Input> {
  /** It does nothing while the last one is under way. */
  start(input: Input): void
  result: Result | undefined
  error: Error | null
  isPending: boolean
}

/** Afterwards all that is on the screen is read again. */
export function useChange<Result, Input = void>(
  change: (memory: Handle, input: Input) => Promise<Result>,
): Change<Result, Input> {
  const memory = useMemory()
  const client = useQueryClient()
  // A second click can come before the screen has been drawn again.
  const isUnderWay = useRef(false)
  const { mutate, data, error, isPending } = useMutation({
    mutationFn: (input: Input) => change(memory, input),
    async onSettled() {
      await client.invalidateQueries()
      isUnderWay.current = false
    },
  })
  const start = (input: Input): void => {
    if (isUnderWay.current) return
    isUnderWay.current = true
    mutate(input)
  }
  return { start, result: data, error, isPending }
}
