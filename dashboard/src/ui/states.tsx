import { CircleAlert, Info, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { isRefusal } from '../../../src/model/errors.ts'
import type { Answer, Pages } from '../api/calls.ts'
import { errorInWords } from './errors.ts'

export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  )
}

export function Problem({ error, retry }: { error: Error | null; retry?: () => void }): ReactNode {
  if (!error) return undefined
  return (
    <div className="notice bad" role="alert">
      <CircleAlert />
      <p>{errorInWords(error)}</p>
      {retry && !isRefusal(error) && (
        <button type="button" onClick={() => retry()}>
          Try again
        </button>
      )}
    </div>
  )
}

export function Loading(): ReactNode {
  return (
    <div className="skeleton" role="status" aria-busy aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  )
}

interface LoadedProps<T> {
  answer: Answer<T>
  children(data: T): ReactNode
}

export function Loaded<T>({ answer, children }: LoadedProps<T>): ReactNode {
  if (answer.error) return <Problem error={answer.error} retry={answer.refetch} />
  return answer.data === undefined ? <Loading /> : children(answer.data)
}

interface PagedProps<T> {
  pages: Pages<T>
  empty: ReactNode
  children(items: T[]): ReactNode
}

export function Paged<T>({ pages, empty, children }: PagedProps<T>): ReactNode {
  const { more, isAdding } = pages
  return (
    <Loaded answer={pages}>
      {(items) => (
        <>
          {items.length > 0 ? children(items) : !more && empty}
          {more && (
            <button type="button" className="more" disabled={isAdding} onClick={more}>
              Show more
            </button>
          )}
        </>
      )}
    </Loaded>
  )
}

/** Something that the reader must know about what is, or is not, on the screen. */
export function Notice({
  tone = 'info',
  children,
}: {
  tone?: 'info' | 'warn'
  children: ReactNode
}): ReactNode {
  return (
    <div className={`notice ${tone}`}>
      {tone === 'warn' ? <TriangleAlert /> : <Info />}
      <p>{children}</p>
    </div>
  )
}
