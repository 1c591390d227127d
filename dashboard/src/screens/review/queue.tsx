import type { Handle } from 'asknown'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { useHotkeys } from 'react-hotkeys-hook'
import { useChange, useMayChange } from '../../api/calls.ts'
import { useAnnounce } from '../../ui/announce.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Choice } from '../../ui/fields.tsx'
import { memories } from '../../ui/format.ts'
import type { Case, Verdict } from './cases.ts'
import { Sides } from './sides.tsx'

interface Ruling {
  verdict: Verdict
  on: Case[]
}

/** In milliseconds. A click that comes sooner was meant for the card that was there before. */
const TIME_TO_SEE = 600

const nameOf = ({ id, questionId = '' }: Case): string => id + questionId

function useHasJustMoved(cases: readonly Case[]): boolean {
  const order = cases.map(nameOf).join()
  const [seen, setSeen] = useState(order)
  useEffect(() => {
    const timer = setTimeout(() => setSeen(order), TIME_TO_SEE)
    return () => clearTimeout(timer)
  }, [order])
  return seen !== order
}

export function Queue({ cases, verdicts }: { cases: Case[]; verdicts: Verdict[] }): ReactNode {
  const list = useRef<HTMLOListElement>(null)
  // The list can shift under the cursor, so that follows its case while the case is there.
  const [cursor, setCursor] = useState({ id: cases[0]?.id, place: 0 })
  // A tick is for one question, and does not pass to the next about the same memory.
  const [ticked, setTicked] = useState<readonly string[]>([])
  const [asked, setAsked] = useState<Ruling>()
  const announce = useAnnounce()
  const mayRule = useMayChange('review')
  const { start, isPending } = useChange(async (memory, ruling: Ruling) => {
    setTicked(ticked.filter((id) => !ruling.on.some((one) => nameOf(one) === id)))
    // The queue may be gone by then, and an error with it.
    await giveAll(memory, ruling).then(announce, announce)
  })
  const hasJustMoved = useHasJustMoved(cases)

  const found = cases.findIndex(({ id }) => id === cursor.id)
  const at = found >= 0 ? found : Math.min(cursor.place, cases.length - 1)
  if (cases[at]?.id !== cursor.id || at !== cursor.place)
    setCursor({ id: cases[at]?.id, place: at })
  const current = cases.slice(at, at + 1)
  const selected = cases.filter((one) => ticked.includes(nameOf(one)))
  const isAll = selected.length === cases.length
  const toggleAll = (): void => setTicked(isAll ? [] : cases.map(nameOf))
  const toggle = (id: string): void =>
    setTicked(ticked.includes(id) ? ticked.filter((one) => one !== id) : [...ticked, id])
  const rule = (verdict: Verdict, on: Case[]): void =>
    on.length > 1 ? setAsked({ verdict, on }) : start({ verdict, on })
  const moveTo = (next: number): void =>
    (list.current?.children[next] as HTMLElement | undefined)?.focus()

  useHotkeys(
    ['j', 'k', 'x', 'shift+x', ...verdicts.map(({ key }) => key)],
    ({ key, shiftKey, repeat }) => {
      const verdict = verdicts.find((one) => one.key === key.toLowerCase())
      if (verdict)
        return repeat || isPending || rule(verdict, selected.length > 0 ? selected : current)
      if (/x/i.test(key)) return shiftKey ? toggleAll() : current.map(nameOf).forEach(toggle)
      return moveTo(at + (/j/i.test(key) ? 1 : -1))
    },
    {
      useKey: true,
      enabled: mayRule,
      enableOnFormTags: ['input'],
      ignoreEventWhen: () => document.querySelector('dialog') !== null,
    },
  )

  const buttons = (on: Case[]): ReactNode =>
    verdicts.map((verdict) => (
      <button
        key={verdict.key}
        type="button"
        disabled={isPending || hasJustMoved}
        onClick={() => rule(verdict, on)}
      >
        {verdict.label} <kbd aria-hidden>{verdict.key}</kbd>
      </button>
    ))
  return (
    <>
      {mayRule && (
        <section className="bulk" aria-label="Selection">
          <Choice
            label={selected.length > 0 ? `${selected.length} selected` : 'Select all'}
            checked={isAll}
            onChange={toggleAll}
          />
          <div className="row">
            {selected.length > 0 ? (
              buttons(selected)
            ) : (
              <p className="muted keys">
                <kbd>j</kbd> <kbd>k</kbd> move · <kbd>x</kbd> select · <kbd>⇧ x</kbd> select all
              </p>
            )}
          </div>
        </section>
      )}
      <ol className="stack" ref={list} aria-label="Cases">
        {cases.map((one, index) => (
          <li
            key={one.id}
            className="card case"
            tabIndex={-1}
            aria-current={index === at}
            onFocus={() => setCursor({ id: one.id, place: index })}
          >
            <div className="heading">
              <Choice
                label={one.prompt}
                checked={ticked.includes(nameOf(one))}
                disabled={!mayRule}
                onChange={() => toggle(nameOf(one))}
              />
              {mayRule && <div className="row">{buttons([one])}</div>}
            </div>
            <Sides of={one} />
          </li>
        ))}
      </ol>
      {asked && (
        <Dialog
          title={`${asked.verdict.label}: ${memories(asked.on.length)}`}
          verb={asked.verdict.label}
          close={() => setAsked(undefined)}
          onSubmit={() => {
            start(asked)
            setAsked(undefined)
          }}
        >
          <p>Each gets this verdict, and each verdict is logged under your name.</p>
        </Dialog>
      )}
    </>
  )
}

/** One refusal does not stop the rest, since an earlier verdict may have settled a later case. */
async function giveAll(memory: Handle, { verdict, on }: Ruling): Promise<string> {
  const failures: Error[] = []
  for (const one of on)
    await verdict.give(memory, one).catch((error: Error) => failures.push(error))
  const done = `${memories(on.length - failures.length)} ${verdict.done}`
  if (failures[0]) throw new Error(`${done}, and ${failures.length} not. ${failures[0].message}`)
  return `${done}.`
}
