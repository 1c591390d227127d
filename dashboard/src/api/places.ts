import { useEffect, useLayoutEffect, useState } from 'react'
import { useLocation, useNavigationType } from 'react-router'

// Where the reader was at each address, for going back. It holds numbers, and nothing that was read.
const places = new Map<string, number>()

/** In milliseconds: how long a page may take to grow to where the reader was. */
const LONGEST_LOAD = 10_000

/** Gives the name under which something is kept for this address, and what was kept if the reader came back. */
function usePlace(what: string): [name: string, earlier: number] {
  const { pathname, search } = useLocation()
  const isBack = useNavigationType() === 'POP'
  const name = `${what} ${pathname}${search}`
  const [earlier] = useState(() => (isBack && places.get(name)) || 0)
  return [name, earlier]
}

/** How many pages a list had when the reader left it. */
export function usePagesBefore(list: unknown[], loaded: number): number {
  const [name, earlier] = usePlace(JSON.stringify(list))
  useEffect(() => void (loaded > 0 && places.set(name, loaded)), [name, loaded])
  return earlier
}

/** A screen starts at its top, or where the reader left it. */
export function useScrollPlace(): void {
  const [name, earlier] = usePlace('scroll')
  useLayoutEffect(() => {
    const note = (): void => void places.set(name, window.scrollY)
    // A click can come before the event of the last scroll.
    const gone = new AbortController()
    for (const type of ['scroll', 'click'])
      window.addEventListener(type, note, { capture: true, signal: gone.signal })
    return () => gone.abort()
  }, [name])

  useEffect(() => {
    const growth = new ResizeObserver(() => {
      window.scrollTo(0, earlier)
      if (window.scrollY >= earlier - 1) growth.disconnect()
    })
    growth.observe(document.body)
    const timer = setTimeout(() => growth.disconnect(), LONGEST_LOAD)
    return () => {
      clearTimeout(timer)
      growth.disconnect()
    }
  }, [earlier])
}
