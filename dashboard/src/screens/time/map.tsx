import { AxisBottom, AxisLeft } from '@visx/axis'
import { useParentSize } from '@visx/responsive'
import type { Beliefs } from 'asknown'
import { type MouseEvent, type ReactNode, useState } from 'react'
import { unique } from '../../../../src/model/collections.ts'
import { type Instant, parseIso, toIso } from '../../../../src/model/time.ts'
import { useParams } from '../../api/address.ts'
import { dayOf, timeOf } from '../../ui/format.ts'
import { Name } from '../../ui/text.tsx'
import { answerInWords } from './answer.ts'
import { Clock } from './clock.ts'
import { Slider } from './slider.tsx'

const HEIGHT = 400
const MARGIN = { top: 10, right: 4, bottom: 34 }
const COLOURS = 6

/** In pixels: what a label needs along its axis, or beside it. */
const ROOM = { day: 84, time: 136, line: 22 }

/** A fact on both clocks: across, when it was true; upwards, when that was known. */
export function TimeMap({ beliefs }: { beliefs: Beliefs['items'] }): ReactNode {
  const [params, setParams] = useParams()
  const { parentRef, width } = useParentSize({ debounceTime: 0 })
  const [opened] = useState(Date.now)
  // The server's clock may be ahead of the browser's.
  const now = Math.max(opened, Date.parse(beliefs[0]?.from ?? '') + 1000)

  const cells = beliefs.flatMap((belief) =>
    belief.periods
      .filter(({ status }) => status !== 'unknown')
      .map((period) => ({ belief, period, answer: answerInWords(period) })),
  )
  const answers = unique(cells.map(({ answer }) => answer).reverse())
  const ends = cells.flatMap(({ period }) => [period.from, period.until ?? period.from])
  const valid = new Clock([...ends.map(Date.parse), now], { marginAfter: true })
  const known = new Clock([...beliefs.map(({ from }) => Date.parse(from)), now], {
    marginAfter: false,
  })
  const [across, upwards] = [labelsOf(valid, now), labelsOf(known, now)]

  const [left, right] = [upwards.room, Math.max(width, 2 * ROOM.time) - MARGIN.right]
  const bottom = HEIGHT - MARGIN.bottom
  const [x, y] = [valid.scale(left, right), known.scale(bottom, MARGIN.top)]
  const at = (name: string): Instant => parseIso(params[name] ?? '') ?? now
  const here = { x: x(at('validAt')), y: y(at('knownAt')) }

  const travel = ({ currentTarget, clientX, clientY }: MouseEvent): void => {
    const box = currentTarget.getBoundingClientRect()
    const knownAt = known.rounded(y.invert(clientY - box.top))
    setParams({
      validAt: toIso(valid.rounded(x.invert(clientX - box.left))),
      knownAt: knownAt < now ? toIso(knownAt) : undefined,
    })
  }

  return (
    <figure className="map">
      <p className="axis-name">↑ When it was known</p>
      <div ref={parentRef}>
        {/* biome-ignore lint/a11y/useKeyWithClickEvents: the sliders do the same by keyboard */}
        <svg
          width={width}
          height={HEIGHT}
          role="img"
          aria-label="The fact on both clocks"
          onClick={travel}
        >
          <rect
            className="unknown"
            x={left}
            y={MARGIN.top}
            width={right - left}
            height={bottom - MARGIN.top}
            rx={6}
          />
          {cells.map(({ belief, period, answer }) => {
            const [from, top] = [
              x(Date.parse(period.from)),
              y(belief.until ? Date.parse(belief.until) : now),
            ]
            const box = {
              x: from,
              y: top,
              width: (period.until ? x(Date.parse(period.until)) : right) - from,
              height: y(Date.parse(belief.from)) - top,
            }
            const colour =
              period.status === 'known' ? `colour-${answers.indexOf(answer) % COLOURS}` : 'open'
            return (
              <foreignObject key={belief.from + period.from} {...box}>
                <div className={`cell ${colour}`} title={answer}>
                  <Name>{answer}</Name>
                </div>
              </foreignObject>
            )
          })}
          <AxisLeft
            scale={y}
            left={left}
            tickValues={thinned(known.turns, (bottom - MARGIN.top) / ROOM.line)}
            tickFormat={upwards.format}
            tickLength={4}
            tickLabelProps={{ dx: -4 }}
            hideAxisLine
          />
          <AxisBottom
            scale={x}
            top={bottom}
            tickValues={thinned(valid.turns, (right - left) / across.room)}
            tickFormat={across.format}
            tickLength={4}
            tickLabelProps={{ dy: 6 }}
            hideAxisLine
          />
          <g className="here">
            <path d={`M${left} ${here.y}H${here.x}V${bottom}`} />
            <circle cx={here.x} cy={here.y} r={6} />
          </g>
        </svg>
      </div>
      <p className="axis-name end">When it was true →</p>
      <div className="fields">
        <Slider name="validAt" label="True at" stops={valid.middles()} now={now} />
        <Slider name="knownAt" label="Known at" stops={known.middles()} now={now} />
      </div>
      <figcaption className="muted">
        Each row is the whole story as the store then told it. Click anywhere to take the dashboard
        there. The axes are spaced by change, not by duration.
      </figcaption>
    </figure>
  )
}

/** Days, unless two turns are on the same one. */
function labelsOf({ turns }: Clock, now: Instant): { format(time: unknown): string; room: number } {
  const past = turns.filter((turn) => turn !== now)
  const isByDay = unique(past.map(dayOf)).length === past.length
  const spell = isByDay ? dayOf : timeOf
  return {
    format: (time) => (time === now ? 'Now' : spell(Number(time))),
    room: isByDay ? ROOM.day : ROOM.time,
  }
}

function thinned(turns: readonly Instant[], most: number): Instant[] {
  const step = Math.ceil(turns.length / Math.max(most, 1))
  return turns.filter((_, at) => (turns.length - 1 - at) % step === 0)
}
