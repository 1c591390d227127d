import { AxisBottom, AxisLeft } from '@visx/axis'
import { curveStepAfter } from '@visx/curve'
import { useParentSize } from '@visx/responsive'
import { scaleLinear, scaleUtc } from '@visx/scale'
import { LinePath } from '@visx/shape'
import type { ActorRecord, TrustStatus } from 'asknown'
import type { ReactNode } from 'react'
import { DAY, type Instant, parseIso } from '../../../../src/model/time.ts'
import { OUTCOMES_SHOWN, PARAMETERS } from '../../../../src/model/trust/score.ts'
import { useViewpoint } from '../../api/address.ts'
import { Badge, type Tone } from '../../ui/text.tsx'

type Outcome = ActorRecord['outcomes'][number]

const STATUS_TONES: Record<TrustStatus, Tone> = {
  trusted: 'good',
  probation: 'warn',
  blocked: 'bad',
}

export const OUTCOME_TONES: Record<Outcome['type'], Tone> = {
  confirmed: 'good',
  corrected: 'warn',
  rejected: 'bad',
  voided: 'bad',
  quarantined: 'bad',
  reset: 'info',
}

const HEIGHT = 240
const MARGIN = { top: 10, right: 16, bottom: 28, left: 34 }
const SPARK = { width: 120, height: 26 }
const ROOM_FOR_A_TICK = 110

export function TrustBadge({ status }: { status: TrustStatus }): ReactNode {
  return <Badge tone={STATUS_TONES[status]}>{status}</Badge>
}

export function Sparkline({ of }: { of: ActorRecord }): ReactNode {
  const steps = useSteps(of)
  const x = scaleLinear({ domain: spanOf(steps), range: [2, SPARK.width - 2] })
  const y = scaleLinear({ domain: [0, 1], range: [SPARK.height - 2, 2] })
  return (
    <svg {...SPARK} role="img" aria-label={`From ${steps[0]?.score} to ${of.score}`}>
      <LinePath
        className="line"
        data={steps}
        x={({ at }) => x(at)}
        y={({ score }) => y(score)}
        curve={curveStepAfter}
      />
    </svg>
  )
}

export function TrustChart({ of }: { of: ActorRecord }): ReactNode {
  const { parentRef, width } = useParentSize({ debounceTime: 0 })
  const steps = useSteps(of)
  const right = Math.max(width - MARGIN.right, MARGIN.left)
  const x = scaleUtc({ domain: spanOf(steps), range: [MARGIN.left + 8, right] })
  const y = scaleLinear({ domain: [0, 1], range: [HEIGHT - MARGIN.bottom, MARGIN.top] })
  return (
    <div ref={parentRef}>
      <svg width={width} height={HEIGHT} role="img" aria-label="Trust over time">
        {(['probation', 'blocked'] as const).map((status) => {
          const top = y(PARAMETERS[status].enter)
          return (
            <g key={status} className={`zone ${STATUS_TONES[status]}`}>
              <rect x={MARGIN.left} y={top} width={right - MARGIN.left} height={y(0) - top} />
              <text x={MARGIN.left + 6} y={top + 11}>
                {status}
              </text>
            </g>
          )
        })}
        <AxisLeft scale={y} left={MARGIN.left} numTicks={5} tickLength={4} hideAxisLine />
        <AxisBottom
          scale={x}
          top={y(0)}
          numTicks={width / ROOM_FOR_A_TICK}
          tickFormat={x.tickFormat() as (time: unknown) => string}
          tickLength={4}
          hideAxisLine
        />
        <LinePath
          className="line"
          data={steps}
          x={({ at }) => x(at)}
          y={({ score }) => y(score)}
          curve={curveStepAfter}
        />
        {of.outcomes.map(({ type, at, score, memory }) => (
          <circle
            key={at + type + memory}
            className={`dot ${OUTCOME_TONES[type]}`}
            cx={x(Date.parse(at))}
            cy={y(score)}
            r={5}
          >
            <title>{`${type}: ${score}`}</title>
          </circle>
        ))}
      </svg>
    </div>
  )
}

interface Step {
  at: Instant
  score: number
}

/** Oldest first, up to the dashboard's known time. */
function useSteps({ outcomes, firstSeen, score }: ActorRecord): Step[] {
  const knownAt = parseIso(useViewpoint().moment.knownAt ?? '') ?? Infinity
  const { good, bad } = PARAMETERS.prior
  const start =
    outcomes.length < OUTCOMES_SHOWN ? [{ at: firstSeen, score: good / (good + bad) }] : []
  const steps = [...start, ...outcomes.toReversed()].map((step) => ({
    ...step,
    at: Date.parse(step.at),
  }))
  return [...steps, { at: Math.max(Math.min(knownAt, Date.now()), steps.at(-1)?.at ?? 0), score }]
}

function spanOf(steps: readonly Step[]): [Instant, Instant] {
  const [first = 0, last = 0] = [steps[0]?.at, steps.at(-1)?.at]
  return [first < last ? first : last - DAY, last]
}
