import type { Handle } from 'asknown'
import { type ReactNode, useRef, useState } from 'react'
import { useHotkeys } from 'react-hotkeys-hook'
import { useChange, useMayChange } from '../../api/calls.ts'
import { Claims } from '../../memory/claims.tsx'
import { MemoryRow } from '../../memory/row.tsx'
import { useAnnounce } from '../../ui/announce.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Choice } from '../../ui/fields.tsx'
import { memories } from '../../ui/format.ts'
import { Problem } from '../../ui/states.tsx'
import type { Case, Verdict } from './cases.ts'

interface Ruling {
  verdict: Verdict
  on: Case[]
}

export function Queue({ cases, verdicts }: { cases: Case[]; verdicts: Verdict[] }): ReactNode {
  const list = useRef<HTMLOListElement>(null)
  // The list can shift under the cursor, so that follows its case while the case is there.
  const [cursor, setCursor] = useState({ id: cases[0]?.id, place: 0 })
  const [ticked, setTicked] = useState<readonly string[]>([])
  const [asked, setAsked] = useState<Ruling>()
  const announce = useAnnounce()
  const mayRule = useMayChange('review')
  const { mutate, error, isPending } = useChange(async (memory, ruling: Ruling) => {
    setTicked(ticked.filter((id) => !ruling.on.some((one) => one.id === id)))
    announce(await giveAll(memory, ruling))
  })

  const found = cases.findIndex(({ id }) => id === cursor.id)
  const at = found >= 0 ? found : Math.min(cursor.place, cases.length - 1)
  if (cases[at]?.id !== cursor.id || at !== cursor.place)
    setCursor({ id: cases[at]?.id, place: at })
  const current = cases.slice(at, at + 1)
  const selected = cases.filter(({ id }) => ticked.includes(id))
  const isAll = selected.length === cases.length
  const toggleAll = (): void => setTicked(isAll ? [] : cases.map(({ id }) => id))
  const toggle = ({ id }: Case): void =>
    setTicked(ticked.includes(id) ? ticked.filter((one) => one !== id) : [...ticked, id])
  const rule = (verdict: Verdict, on: Case[]): void =>
    on.length > 1 ? setAsked({ verdict, on }) : mutate({ verdict, on })
  const moveTo = (next: number): void =>
    (list.current?.children[next] as HTMLElement | undefined)?.focus()

  useHotkeys(
    ['j', 'k', 'x', 'shift+x', ...verdicts.map(({ key }) => key)],
    ({ key, shiftKey, repeat }) => {
      const verdict = verdicts.find((one) => one.key === key.toLowerCase())
      if (verdict)
        return repeat || isPending || rule(verdict, selected.length > 0 ? selected : current)
      if (/x/i.test(key)) return shiftKey ? toggleAll() : current.forEach(toggle)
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
        disabled={isPending}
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
      <Problem error={error} />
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
                checked={ticked.includes(one.id)}
                disabled={!mayRule}
                onChange={() => toggle(one)}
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
            mutate(asked)
            setAsked(undefined)
          }}
        >
          <p>Each gets this verdict, and each verdict is logged under your name.</p>
        </Dialog>
      )}
    </>
  )
}

function Sides({ of }: { of: Case }): ReactNode {
  const own = (
    <>
      <MemoryRow memory={of} />
      {of.claims.length > 0 && <Claims claims={of.claims} scope={of.scope ?? {}} />}
    </>
  )
  if (of.against.length === 0) return own
  return (
    <div className="sides">
      <div>
        <small>This one</small>
        {own}
      </div>
      <div>
        <small>The other</small>
        {of.against.map((other) => (
          <MemoryRow key={other.id} memory={other} />
        ))}
      </div>
    </div>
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
