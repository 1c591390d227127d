import { createContext, type ReactNode, use, useEffect, useState } from 'react'
import { errorInWords } from './errors.ts'

/** In milliseconds, and more for each character. */
const SHOWN_FOR = { least: 5000, each: 40 }

type Outcome = string | Error

const Announce = createContext<(outcome: Outcome) => void>(() => {})

/** Says what a change did, to the eye and to a screen reader. An error stays until it is dismissed. */
export const useAnnounce = (): ((outcome: Outcome) => void) => use(Announce)

export function Announcements({ children }: { children: ReactNode }): ReactNode {
  const [success, setSuccess] = useState<{ message: string }>()
  const [failure, setFailure] = useState<Error>()
  const [announce] = useState(() => (outcome: Outcome) => {
    setSuccess(typeof outcome === 'string' ? { message: outcome } : undefined)
    if (typeof outcome !== 'string') setFailure(outcome)
  })
  useEffect(() => {
    if (!success) return undefined
    const timer = setTimeout(
      () => setSuccess(undefined),
      SHOWN_FOR.least + SHOWN_FOR.each * success.message.length,
    )
    return () => clearTimeout(timer)
  }, [success])

  return (
    <Announce value={announce}>
      {children}
      <div className="toast">
        {failure && (
          <div className="notice bad" role="alert">
            <p>{errorInWords(failure)}</p>
            <button type="button" onClick={() => setFailure(undefined)}>
              Dismiss
            </button>
          </div>
        )}
        <output>{success && <p>{success.message}</p>}</output>
      </div>
    </Announce>
  )
}
