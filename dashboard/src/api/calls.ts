import {
  type UseMutationResult,
  useInfiniteQuery,
  useMutation,
  useQuery,
  useQueryClient,
} from '@tanstack/react-query'
import type { Handle, Page } from 'asknown'
import type { Permission } from '../../../src/model/identity.ts'
import { useViewpoint } from './address.ts'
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

/** `first` is the first page whole, for what it says besides its items. */
export function usePages<T, More>(
  key: unknown[],
  read: PageReader<T, More>,
): Pages<T> & { first: More | undefined } {
  const memory = useMemory()
  const query = useInfiniteQuery({
    queryKey: [useViewpoint().scope, ...key],
    queryFn: ({ pageParam }) => read(memory, pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ cursor }) => cursor,
  })
  return {
    data: query.error ? undefined : query.data?.pages.flatMap(({ items }) => items),
    first: query.error ? undefined : query.data?.pages[0],
    error: query.error,
    refetch: query.refetch,
    more: query.hasNextPage ? () => query.fetchNextPage() : undefined,
    isAdding: query.isFetchingNextPage,
  }
}

/** Afterwards all that is on the screen is read again. */
export function useChange<Result, Input = void>(
  change: (memory: Handle, input: Input) => Promise<Result>,
): UseMutationResult<Result, Error, Input> {
  const memory = useMemory()
  const client = useQueryClient()
  return useMutation({
    mutationFn: (input: Input) => change(memory, input),
    onSettled: () => client.invalidateQueries(),
  })
}
