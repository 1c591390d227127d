import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query'
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { useNavigate } from 'react-router'
import { useParams } from '../api/address.ts'
import { identify, isSignedOut, redeem } from '../api/server.ts'
import { type Session, SessionContext, sessionOf } from '../api/session.ts'
import {
  dropToken,
  onSignOutElsewhere,
  signOutOtherTabs,
  storedToken,
  storeToken,
} from '../api/token.ts'
import { Loading } from '../ui/states.tsx'
import { SignIn } from './sign-in.tsx'

type State =
  | { is: 'waiting' }
  | { is: 'out'; error: Error | null }
  | { is: 'in'; session: Session; cache: QueryClient }

/** Shows its children only to someone who is signed in. Their cache ends with their session. */
export function Entrance({ children }: { children: ReactNode }): ReactNode {
  const [state, setState] = useState<State>({ is: 'waiting' })
  const [{ code }] = useParams()
  const navigate = useNavigate()

  const leave = (error: Error | null = null): void => {
    if (!error || isSignedOut(error)) dropToken()
    setState({ is: 'out', error })
  }
  // The address may hold a search or a person's name.
  const signOut = (): void => {
    leave()
    navigate('/', { replace: true })
  }
  const followOtherTab = useEffectEvent(signOut)
  useEffect(() => onSignOutElsewhere(() => followOtherTab()), [])

  const enter = async (token: string): Promise<void> => {
    const session = sessionOf(token, await identify(token), () => {
      signOutOtherTabs()
      signOut()
    })
    setState({ is: 'in', session, cache: newCache(leave) })
  }
  const arrive = useEffectEvent(async (code: string | undefined) => {
    if (code) {
      // A link that is opened again does not end the session that it began.
      const refusal = await redeem(code).then((token) => storeToken(token, true), toError)
      navigate('/', { replace: true })
      if (refusal && !storedToken()) return leave(refusal)
    } else if (state.is !== 'waiting') return
    const token = storedToken()
    return token ? enter(token).catch(leave) : leave()
  })
  useEffect(() => void arrive(code), [code])

  if (state.is === 'waiting') return <Loading />
  if (state.is === 'out') {
    const signIn = (token: string, lasts: boolean): Promise<void> =>
      enter(token).then(() => storeToken(token, lasts), leave)
    return <SignIn error={state.error} signIn={signIn} />
  }
  return (
    <SessionContext value={state.session}>
      <QueryClientProvider client={state.cache}>{children}</QueryClientProvider>
    </SessionContext>
  )
}

const toError = (error: Error): Error => error

function newCache(leave: (error: Error) => void): QueryClient {
  const onError = (error: Error): void => {
    if (isSignedOut(error)) leave(error)
  }
  return new QueryClient({
    queryCache: new QueryCache({ onError }),
    mutationCache: new MutationCache({ onError }),
    // Nothing is kept once it leaves the screen, since another process may erase it.
    // The client tries again by itself, and loopback answers also when the browser is offline.
    defaultOptions: {
      queries: { gcTime: 0, retry: false, networkMode: 'always' },
      mutations: { networkMode: 'always' },
    },
  })
}
