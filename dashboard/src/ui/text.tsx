import type { ReactNode } from 'react'
import { Link } from 'react-router'
import { type Params, useAddress } from '../api/address.ts'
import { dayOf, timeOf } from './format.ts'

/** What a model would read and a person would not see. Joiners and marks that scripts need are spared. */
const HIDDEN =
  /[^\P{Cc}\t\n\r]|[\u200B\u2060-\u2064\u202A-\u202E\u2066-\u2069\uFEFF\u{E0000}-\u{E007F}]/gu

/** In characters. A list clips its rows to fewer, and need not lay out the rest. */
const OPENING = 600

/** Stored text, which runs in its own direction and can hide nothing. */
export function Text({ children, clipped }: { children: string; clipped?: boolean }): ReactNode {
  return (
    <span dir="auto" className={clipped ? 'text clipped' : 'text'}>
      {(clipped ? children.slice(0, OPENING) : children).replace(HIDDEN, revealed)}
    </span>
  )
}

/** Stored text whose lines and spaces matter, such as code or a prompt. */
export function Verbatim({ children }: { children: string }): ReactNode {
  return <pre className="verbatim">{children.replace(HIDDEN, revealed)}</pre>
}

/** A stored name or value, inside a line of our own. */
export function Name({ children }: { children: string }): ReactNode {
  return <bdi>{children.replace(HIDDEN, revealed)}</bdi>
}

function revealed(character: string): string {
  return `⟨U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}⟩`
}

export function When({ at, exact }: { at: string; exact?: boolean }): ReactNode {
  return (
    <time dateTime={at} title={at}>
      {exact ? timeOf(at) : dayOf(at)}
    </time>
  )
}

interface GoProps {
  to: string
  params?: Params
  className?: string
  label?: string
  isCurrent?: boolean
  children: ReactNode
}

/** A link that keeps the scope and the times. */
export function Go({ to, params, label, isCurrent, ...rest }: GoProps): ReactNode {
  const address = useAddress()(to, params)
  return <Link to={address} aria-label={label} aria-current={isCurrent && 'page'} {...rest} />
}

export type Tone = 'plain' | 'good' | 'warn' | 'bad' | 'info'

export function Badge({
  tone = 'plain',
  children,
}: {
  tone?: Tone
  children: ReactNode
}): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>
}
