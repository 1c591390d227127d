import {
  Bot,
  ChartBar,
  FileText,
  History,
  Hourglass,
  Inbox,
  KeyRound,
  Lock,
  type LucideIcon,
  Scale,
  ScrollText,
  Search,
  ShieldCheck,
  UserRound,
} from 'lucide-react'
import type { ComponentType } from 'react'
import type { Permission } from '../../../src/model/identity.ts'
import { isWholeTenant } from '../../../src/model/scope.ts'
import type { Session } from '../api/session.ts'
import { Agent } from '../screens/agents/agent.tsx'
import { Agents } from '../screens/agents/agents.tsx'
import { Access } from '../screens/govern/access.tsx'
import { Audit } from '../screens/govern/audit.tsx'
import { Holds } from '../screens/govern/holds.tsx'
import { Lifecycle } from '../screens/govern/lifecycle.tsx'
import { People } from '../screens/govern/people.tsx'
import { Posture } from '../screens/govern/posture.tsx'
import { Retention } from '../screens/govern/retention.tsx'
import { Tokens } from '../screens/govern/tokens.tsx'
import { Memories } from '../screens/memories/memories.tsx'
import { Memory } from '../screens/memories/memory.tsx'
import { Review } from '../screens/review/review.tsx'
import { Time } from '../screens/time/time.tsx'
import { Views } from '../screens/views/views.tsx'

export interface ScreenEntry {
  path: string
  Component: ComponentType
  needs: Permission
  /** Its place in the menu, if it has one. */
  menu?: [group: string, label: string, icon: LucideIcon]
  /** It is about the whole tenant, whatever scope is chosen. */
  isTenantWide?: true
  /** A chosen scope would hide what bears on it, or narrow what is done, so it has no effect. */
  ignoresScope?: true
  /** The store keeps no past of what it shows. */
  isAlwaysNow?: true
}

const NOW = { isAlwaysNow: true } as const
const WHOLE = { ignoresScope: true } as const
const TENANT = { ...NOW, ...WHOLE, isTenantWide: true } as const

// biome-ignore format: a table
export const SCREENS: readonly ScreenEntry[] = [
  { path: '/memories', Component: Memories, needs: 'read', menu: ['Memory', 'Memories', Search] },
  { path: '/memories/:id', Component: Memory, needs: 'read' },
  { path: '/time', Component: Time, needs: 'read', menu: ['Memory', 'Facts in time', History] },
  { path: '/views', Component: Views, needs: 'read', menu: ['Memory', 'Views', FileText] },
  { path: '/review', Component: Review, needs: 'review', menu: ['Memory', 'Review', Inbox], ...NOW },
  { path: '/lifecycle', Component: Lifecycle, needs: 'audit', menu: ['Watch', 'Lifecycle', ChartBar] },
  { path: '/agents', Component: Agents, needs: 'audit', menu: ['Watch', 'Agents', Bot], ...WHOLE },
  { path: '/agents/trust', Component: Agent, needs: 'audit', ...WHOLE },
  { path: '/audit', Component: Audit, needs: 'audit', menu: ['Watch', 'Audit log', ScrollText] },
  { path: '/retention', Component: Retention, needs: 'audit', menu: ['Govern', 'Retention', Hourglass], ...NOW, ...WHOLE },
  { path: '/holds', Component: Holds, needs: 'audit', menu: ['Govern', 'Holds', Scale], ...NOW, ...WHOLE },
  { path: '/access', Component: Access, needs: 'audit', menu: ['Govern', 'Access rules', Lock], ...NOW, ...WHOLE },
  { path: '/tokens', Component: Tokens, needs: 'audit', menu: ['Govern', 'Tokens', KeyRound], ...TENANT },
  { path: '/people', Component: People, needs: 'govern', menu: ['Govern', 'People', UserRound], ...NOW, ...WHOLE },
  { path: '/posture', Component: Posture, needs: 'audit', menu: ['Govern', 'Posture', ShieldCheck], ...TENANT },
]

export function isOpenTo({ may, identity }: Session, screen: ScreenEntry): boolean {
  return may(screen.needs) && (!screen.isTenantWide || isWholeTenant(identity.scope))
}
