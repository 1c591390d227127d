import type { PersonReceipt } from 'asknown'
import { type ReactNode, useState } from 'react'
import { useParams } from '../../api/address.ts'
import { usePages } from '../../api/calls.ts'
import { MemoryRow } from '../../memory/row.tsx'
import { Field, Typed } from '../../ui/fields.tsx'
import { downloadJson } from '../../ui/files.tsx'
import { counted, isolated, memories } from '../../ui/format.ts'
import { Card, Details, Screen } from '../../ui/layout.tsx'
import { Empty, Loaded, Notice, Paged } from '../../ui/states.tsx'
import { Name, When } from '../../ui/text.tsx'
import { Answers } from './person-answers.tsx'
import { Users } from './users.tsx'

export function People(): ReactNode {
  const [{ person, names }, setParams] = useParams()
  const [receipt, setReceipt] = useState<PersonReceipt>()
  const finish = (signed: PersonReceipt): void => {
    setReceipt(signed)
    // The store keeps no copy, so a reload would lose it.
    saveReceipt(signed)
    setParams({ person: undefined, names: undefined, ticked: undefined }, { replace: true })
  }
  return (
    <Screen
      title="People"
      about="Answer a person's request: find what is kept of them, then export, restrict or erase it."
    >
      <form
        key={`form ${person} ${names}`}
        className="card filters"
        onSubmit={(event) => {
          event.preventDefault()
          const typed = new Typed(event.currentTarget)
          setParams({
            person: typed.text('person'),
            names: typed.list('names')?.join(','),
            ticked: undefined,
          })
        }}
      >
        <Field label="Their user id" name="person" defaultValue={person} required />
        <Field
          label="Names that they go by"
          name="names"
          defaultValue={names}
          placeholder="With commas"
        />
        <button type="submit" className="primary">
          Find
        </button>
      </form>
      {person && (
        <Findings
          key={`findings ${person} ${names}`}
          user={person}
          names={names?.split(',')}
          finish={finish}
        />
      )}
      {receipt && <Receipt of={receipt} />}
      {!person && <Users />}
    </Screen>
  )
}

interface FindingsProps {
  user: string
  names: string[] | undefined
  finish(receipt: PersonReceipt): void
}

function Findings({ user, names, finish }: FindingsProps): ReactNode {
  // In the address, so that they are still there after a look at one of the memories.
  const [{ ticked }, setParams] = useParams()
  const ids = ticked?.split(',') ?? []
  const setIds = (next: string[]): void => setParams({ ticked: next.join() }, { replace: true })
  const mentions = usePages(['mentions', user, names], ({ person }, cursor) =>
    person.find(user, { names, cursor }),
  )
  const [first] = mentions.whole
  const withheld = mentions.whole.reduce((sum, page) => sum + (page.withheld ?? 0), 0)
  const toggle = (id: string): void =>
    setIds(ids.includes(id) ? ids.filter((one) => one !== id) : [...ids, id])
  return (
    <>
      <Card
        title={`What is kept of ${isolated(user)}`}
        actions={
          <Answers
            user={user}
            ids={ids}
            finish={finish}
            isRestricted={first?.restricted === true}
          />
        }
      >
        <Loaded answer={{ ...mentions, data: first }}>
          {({ own, wrote, confirmed, restricted }) => (
            <Details
              of={{
                Status: restricted && 'Restricted',
                'Their own': memories(own),
                'Written by them': memories(wrote),
                'Mentions confirmed earlier': confirmed > 0 && memories(confirmed),
                'Ticked below': memories(ids.length),
              }}
            />
          )}
        </Loaded>
      </Card>
      <Card
        title="Mentions elsewhere"
        about="A name can be someone else's. Tick those that are about this person."
      >
        {withheld > 0 && (
          <Notice tone="warn">
            An access rule or a restriction keeps {counted(withheld, 'mention')} from you, which
            cannot be listed or ticked.
          </Notice>
        )}
        <Paged
          pages={mentions}
          empty={withheld === 0 && <Empty title="No other memory mentions them" />}
        >
          {(items) => (
            <ul className="rows">
              {items.map((item) => (
                <li key={item.id} className="choice">
                  <input
                    type="checkbox"
                    aria-label={`Include ${item.id}`}
                    checked={ids.includes(item.id)}
                    onChange={() => toggle(item.id)}
                  />
                  <MemoryRow memory={item} />
                </li>
              ))}
            </ul>
          )}
        </Paged>
      </Card>
    </>
  )
}

function saveReceipt(receipt: PersonReceipt): void {
  downloadJson(`receipt-${receipt.id}.json`, receipt)
}

function Receipt({ of }: { of: PersonReceipt }): ReactNode {
  const isErasure = of.action === 'erase'
  const save = (
    <button type="button" className="primary" onClick={() => saveReceipt(of)}>
      Download it again
    </button>
  )
  return (
    <Card
      title="Receipt"
      about="It is in your downloads, and the store keeps no copy. It is signed, and holds no memory text."
      actions={save}
    >
      <Details
        of={{
          Person: <Name>{of.user}</Name>,
          [isErasure ? 'Erased' : 'Restricted']: memories(of.memories),
          Kept: of.kept > 0 && `${memories(of.kept)}, by ${of.keptBy.join(', ')}`,
          'Bytes cleared': isErasure && (of.scrubbed ? 'Yes' : 'Not all'),
          'Out of reach': of.remains.length > 0 && of.remains.join(', '),
          At: <When at={of.at} exact />,
          Event: <code>{of.id}</code>,
          'Signed by': <code>{of.key}</code>,
        }}
      />
    </Card>
  )
}
