import type { Reason, Standing } from 'asknown'
import type { ReactNode } from 'react'
import { inWords } from '../../../src/model/standing/standing.ts'
import { useSession } from '../api/session.ts'
import { capitalised } from '../ui/format.ts'
import { Badge, Go, type Tone } from '../ui/text.tsx'

export const STANDING_TONES: Record<Standing, Tone> = {
  current: 'good',
  stale: 'warn',
  contested: 'warn',
  pending: 'info',
  quarantined: 'bad',
  retracted: 'plain',
  superseded: 'plain',
  archived: 'plain',
  erased: 'plain',
}

export function StandingBadge({ standing }: { standing: Standing }): ReactNode {
  return <Badge tone={STANDING_TONES[standing]}>{standing}</Badge>
}

/** A link, for a role that can read memories. */
export function MemoryId({ id }: { id: string }): ReactNode {
  const code = <code>{id}</code>
  return useSession().may('read') ? <Go to={`/memories/${id}`}>{code}</Go> : code
}

/** The cause of a standing, with a link to the memory behind it. */
export function Because({ reason }: { reason: Reason }): ReactNode {
  const words = capitalised(inWords(reason))
  const { memory } = reason
  if (!memory || !words.includes(memory)) return words
  const [before, after] = words.split(memory)
  return (
    <>
      {before}
      <MemoryId id={memory} />
      {after}
    </>
  )
}
