import { scaleLinear } from '@visx/scale'
import type { ReactNode } from 'react'
import type { Tone } from './text.tsx'

export interface Bar {
  name: string
  value: number
  label?: ReactNode
  tone?: Tone
}

export function Bars({ bars, digits = 0 }: { bars: readonly Bar[]; digits?: number }): ReactNode {
  const most = Math.max(...bars.map(({ value }) => value))
  const percent = scaleLinear({ domain: [0, most || 1], range: [0.5, 100], clamp: true })
  return (
    <ul className="bars">
      {bars.map(({ name, value, label = name, tone = 'info' }) => (
        <li key={name}>
          <span>{label}</span>
          <span className={`bar ${tone}`} style={{ width: `${value && percent(value)}%` }} />
          <span className="number">
            {value.toLocaleString('en', {
              minimumFractionDigits: digits,
              maximumFractionDigits: digits,
            })}
          </span>
        </li>
      ))}
    </ul>
  )
}
