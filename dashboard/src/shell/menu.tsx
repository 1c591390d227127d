import { LogOut, MenuIcon } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { NavLink } from 'react-router'
import { groupBy } from '../../../src/model/collections.ts'
import { useAddress } from '../api/address.ts'
import { useSession } from '../api/session.ts'
import logo from '../logo.svg'
import { Name } from '../ui/text.tsx'
import type { ScreenEntry } from './screens.ts'
import { ThemeSwitch } from './theme.tsx'

export function Menu({ screens }: { screens: readonly ScreenEntry[] }): ReactNode {
  const { identity, signOut } = useSession()
  const address = useAddress()
  /** At phone width only. */
  const [isUnfolded, setUnfolded] = useState(false)
  const entries = screens.flatMap(({ path, menu }) => (menu ? { path, menu } : []))
  return (
    <header className={isUnfolded ? 'menu unfolded' : 'menu'}>
      <div className="brand">
        <img src={logo} alt="" width={24} height={24} />
        Asknown
        <button
          type="button"
          className="quiet"
          aria-label="Menu"
          aria-expanded={isUnfolded}
          onClick={() => setUnfolded(!isUnfolded)}
        >
          <MenuIcon />
        </button>
      </div>
      <nav aria-label="Screens">
        {[...groupBy(entries, ({ menu: [group] }) => group)].map(([group, members]) => (
          <div key={group}>
            <p>{group}</p>
            {members.map(({ path, menu: [, label, Icon] }) => (
              <NavLink key={path} to={address(path)} onClick={() => setUnfolded(false)}>
                <Icon />
                {label}
              </NavLink>
            ))}
          </div>
        ))}
      </nav>
      <div className="account">
        <p>
          <Name>{identity.actor}</Name>
          <small>{[identity.role, identity.scope.tenant].filter(Boolean).join(' · ')}</small>
        </p>
        <ThemeSwitch />
        <button
          type="button"
          className="quiet"
          aria-label="Sign out"
          title="Sign out"
          onClick={signOut}
        >
          <LogOut />
        </button>
      </div>
    </header>
  )
}
