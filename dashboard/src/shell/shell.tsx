import { type MouseEvent, type ReactNode, useEffect, useRef } from 'react'
import { Navigate, Route, Routes, useLocation } from 'react-router'
import { IgnoresScope, useAddress } from '../api/address.ts'
import { useScrollPlace } from '../api/places.ts'
import { useSession } from '../api/session.ts'
import { Announcements } from '../ui/announce.tsx'
import { Screen } from '../ui/layout.tsx'
import { Empty } from '../ui/states.tsx'
import { Menu } from './menu.tsx'
import { ScopePicker, WholeNotice } from './scope-picker.tsx'
import { isOpenTo, SCREENS, type ScreenEntry } from './screens.ts'
import { TimePicker, TodayNotice } from './time-picker.tsx'

export function Shell(): ReactNode {
  const session = useSession()
  const address = useAddress()
  const { pathname } = useLocation()
  const open = SCREENS.filter((screen) => isOpenTo(session, screen))
  return (
    <Announcements>
      <div className="shell">
        <Menu screens={open} />
        <section className="viewpoint" aria-label="Viewpoint">
          <ScopePicker />
          <TimePicker />
        </section>
        <Main key={pathname}>
          <Routes>
            <Route index element={<Navigate to={address(open[0]?.path ?? '')} replace />} />
            {SCREENS.map((screen) => (
              <Route key={screen.path} path={screen.path} element={<Guarded screen={screen} />} />
            ))}
            <Route path="*" element={<Nowhere title="There is no such screen" />} />
          </Routes>
        </Main>
      </div>
    </Announcements>
  )
}

/** The second click of a double one lands on whatever the first has brought under the pointer. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target as Element).closest('button')) return
  event.preventDefault()
  event.stopPropagation()
}

/** The keyboard starts at the top of a new screen. */
function Main({ children }: { children: ReactNode }): ReactNode {
  const main = useRef<HTMLElement>(null)
  useEffect(() => main.current?.focus({ preventScroll: true }), [])
  useScrollPlace()
  return (
    <main ref={main} tabIndex={-1} onClickCapture={ignoreSecondClick}>
      {children}
    </main>
  )
}

function Guarded({ screen }: { screen: ScreenEntry }): ReactNode {
  const session = useSession()
  if (!isOpenTo(session, screen))
    return <Nowhere title={`This screen is not open to this ${session.identity.role}`} />
  return (
    <IgnoresScope value={screen.ignoresScope === true}>
      {screen.isAlwaysNow && <TodayNotice />}
      {screen.ignoresScope && <WholeNotice />}
      <screen.Component />
    </IgnoresScope>
  )
}

function Nowhere({ title }: { title: string }): ReactNode {
  return (
    <Screen title="Nothing here">
      <Empty title={title}>The menu has all that you can open.</Empty>
    </Screen>
  )
}
