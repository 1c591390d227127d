import { Clock } from 'lucide-react'
import type { ReactNode } from 'react'
import { PRESENT, useParams, useViewpoint } from '../api/address.ts'
import { type Closable, Dialog, Opener } from '../ui/dialog.tsx'
import { TimeField } from '../ui/fields.tsx'
import { timeOf } from '../ui/format.ts'
import { Notice } from '../ui/states.tsx'
import { Badge } from '../ui/text.tsx'

export function TimePicker(): ReactNode {
  const [, setParams] = useParams()
  const { moment, isPresent } = useViewpoint()
  const label = (
    <>
      <Clock />
      <span className="muted">True at</span>
      {timeOf(moment.validAt ?? 'Now')}
      <span className="muted">Known at</span>
      {timeOf(moment.knownAt ?? 'Now')}
    </>
  )
  return (
    <div className="row">
      {!isPresent && <Badge tone="info">read only</Badge>}
      <Opener label={label} className={isPresent ? 'chip' : 'chip away'}>
        {(close) => <TimeDialog close={close} />}
      </Opener>
      {!isPresent && (
        <button type="button" className="primary" onClick={() => setParams(PRESENT)}>
          Return to now
        </button>
      )}
    </div>
  )
}

function TimeDialog({ close }: Closable): ReactNode {
  const [params, setParams] = useParams()
  const field = (name: string, label: string, hint: string): ReactNode => (
    <TimeField {...{ name, label, hint }} time={params[name]} />
  )
  return (
    <Dialog
      title="Travel in time"
      verb="Go"
      close={close}
      onSubmit={(typed) => {
        setParams({ validAt: typed.text('validAt'), knownAt: typed.text('knownAt') })
        close()
      }}
    >
      <p className="muted">All times are in UTC. An empty field means now.</p>
      {field('validAt', 'True at', 'The time in the world that you ask about.')}
      {field('knownAt', 'Known at', 'What the store learned later is left out.')}
    </Dialog>
  )
}

/** For a screen that the times do not move. */
export function TodayNotice(): ReactNode {
  if (useViewpoint().isPresent) return undefined
  return (
    <Notice>This screen has no past, and shows today. To change anything, return to now.</Notice>
  )
}
