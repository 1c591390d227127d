import { createContext, type ReactNode, use, useEffect, useState } from 'react'

/** In milliseconds. */
const SHOWN_FOR = 6000

const Announce = createContext<(message: string) => void>(() => {})

/** Says what a change did, to the eye and to a screen reader. */
export const useAnnounce = (): ((message: string) => void) => use(Announce)

export function Announcements({ children }: { children: ReactNode }): ReactNode {
  const [latest, setLatest] = useState<{ message: string }>()
  const [announce] = useState(() => (message: string) => setLatest({ message }))
  useEffect(() => {
    const timer = latest && setTimeout(() => setLatest(undefined), SHOWN_FOR)
    return () => clearTimeout(timer)
  }, [latest])
  return (
    <Announce value={announce}>
      {children}
      <output className="toast">{latest && <p>{latest.message}</p>}</output>
    </Announce>
  )
}
