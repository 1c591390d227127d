import type { ReactNode } from 'react'

interface BlockProps {
  title: string
  about?: ReactNode
  actions?: ReactNode
  children: ReactNode
}

export function Screen({ title, about, actions, children }: BlockProps): ReactNode {
  return (
    <>
      <title>{`${title} · Asknown`}</title>
      <header className="heading">
        <div>
          <h1>{title}</h1>
          {about && <p className="muted">{about}</p>}
        </div>
        <div className="row">{actions}</div>
      </header>
      {children}
    </>
  )
}

export function Card({ title, about, actions, children }: BlockProps): ReactNode {
  return (
    <section className="card" aria-label={title}>
      <header className="heading">
        <div>
          <h2 dir="auto">{title}</h2>
          {about && <p className="muted">{about}</p>}
        </div>
        <div className="row">{actions}</div>
      </header>
      {children}
    </section>
  )
}

/** Named values. One that is undefined or false is left out. */
export function Details({ of }: { of: Record<string, ReactNode> }): ReactNode {
  const given = Object.entries(of).filter(([, value]) => value !== undefined && value !== false)
  return (
    <dl className="details">
      {given.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  )
}

interface TableProps<T> {
  rows: readonly T[]
  keyOf(row: T): string
  /** By heading. */
  columns: Record<string, (row: T) => ReactNode>
  action?: ((row: T) => ReactNode) | false
}

/** At phone width each row becomes a list, by its cells' labels. */
export function Table<T>({ rows, keyOf, columns, action }: TableProps<T>): ReactNode {
  return (
    <table>
      <thead>
        <tr>
          {Object.keys(columns).map((heading) => (
            <th key={heading}>{heading}</th>
          ))}
          {action && <th aria-label="Action" />}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)}>
            {Object.entries(columns).map(([heading, cell]) => (
              <td key={heading} data-label={heading}>
                <div>{cell(row)}</div>
              </td>
            ))}
            {action && <td className="action">{action(row)}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  )
}
