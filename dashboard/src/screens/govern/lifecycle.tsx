import type { Census, Temperature } from 'asknown'
import type { ReactNode } from 'react'
import { KINDS } from '../../../../src/model/memory/memory.ts'
import { TEMPERATURES } from '../../../../src/model/memory/temperature.ts'
import { STANDINGS } from '../../../../src/model/standing/standing.ts'
import { useViewpoint } from '../../api/address.ts'
import { useRead } from '../../api/calls.ts'
import { useSession } from '../../api/session.ts'
import { STANDING_TONES } from '../../memory/standing.tsx'
import { type Bar, Bars } from '../../ui/bars.tsx'
import { memories } from '../../ui/format.ts'
import { Card, Screen } from '../../ui/layout.tsx'
import { Empty, Loaded } from '../../ui/states.tsx'
import { Go, Name, type Tone } from '../../ui/text.tsx'

const LARGEST = 10
const WARMTH: Record<Temperature, Tone> = { active: 'good', warm: 'warn', cold: 'info' }

export function Lifecycle(): ReactNode {
  const { moment } = useViewpoint()
  const answer = useRead(['census', moment], (memory) => memory.census(moment))
  return (
    <Screen
      title="Lifecycle"
      about={answer.data && `${memories(answer.data.memories)} in this scope.`}
    >
      <Loaded answer={answer}>
        {(census) =>
          census.memories > 0 ? <Charts of={census} /> : <Empty title="Nothing to count yet" />
        }
      </Loaded>
    </Screen>
  )
}

function Charts({ of }: { of: Census }): ReactNode {
  const mayRead = useSession().may('read')
  const bar = (filter: string, name: string, value = 0): Bar => {
    const label = <Name>{name}</Name>
    return {
      name,
      value,
      label: mayRead ? (
        <Go to="/memories" params={{ [filter]: name, wider: 'left out' }}>
          {label}
        </Go>
      ) : (
        label
      ),
    }
  }
  const standings = STANDINGS.filter((name) => name !== 'erased')
    .reverse()
    .map((name) => ({ ...bar('standing', name, of.standings[name]), tone: STANDING_TONES[name] }))
  const temperatures = TEMPERATURES.map((name) => ({
    name,
    value: of.temperatures[name] ?? 0,
    tone: WARMTH[name],
  }))
  const kinds = KINDS.filter((name) => of.kinds[name]).map((name) =>
    bar('kind', name, of.kinds[name]),
  )
  const largest = (title: string, field: string, some: Census['users']): ReactNode =>
    some.length > 0 && (
      <Card title={title}>
        <Bars
          bars={some.slice(0, LARGEST).map(({ name, memories }) => bar(field, name, memories))}
        />
      </Card>
    )
  return (
    <div className="split even">
      <div className="stack">
        <Card title="Standing" about="Agents are given what is current, stale or contested.">
          <Bars bars={standings} />
        </Card>
        <Card
          title="Temperature"
          about="By age, kind and importance. Upkeep archives what is minor and long cold."
        >
          <Bars bars={temperatures} />
        </Card>
      </div>
      <div className="stack">
        <Card title="Kind">
          <Bars bars={kinds.sort((a, b) => b.value - a.value)} />
        </Card>
        {largest('Largest projects', 'project', of.projects)}
        {largest('Largest users', 'user', of.users)}
      </div>
    </div>
  )
}
