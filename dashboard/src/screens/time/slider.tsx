import type { ReactNode } from 'react'
import { type Instant, parseIso, toIso } from '../../../../src/model/time.ts'
import { useParams, type Viewpoint } from '../../api/address.ts'
import { timeOf } from '../../ui/format.ts'

interface SliderProps {
  name: keyof Viewpoint['moment']
  label: string
  stops: readonly Instant[]
  now: Instant
}

/** Moves one clock of the whole dashboard, from stretch to stretch. */
export function Slider({ name, label, stops, now }: SliderProps): ReactNode {
  const [params, setParams] = useParams()
  const all = [...stops, now].sort((a, b) => a - b)
  const time = parseIso(params[name] ?? '') ?? now
  const distances = all.map((stop) => Math.abs(stop - time))
  const spelled = timeOf(params[name] ?? 'Now')
  return (
    <label className="field slider">
      <span>
        {label} <strong>{spelled}</strong>
      </span>
      <input
        type="range"
        max={all.length - 1}
        value={distances.indexOf(Math.min(...distances))}
        aria-label={label}
        aria-valuetext={spelled}
        onChange={({ currentTarget }) => {
          const stop = all[currentTarget.valueAsNumber] ?? now
          setParams({ [name]: stop === now ? undefined : toIso(stop) }, { replace: true })
        }}
      />
    </label>
  )
}
