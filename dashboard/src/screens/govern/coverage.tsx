import type { Kind, Origin, Scope, Selector } from 'asknown'
import type { ReactNode } from 'react'
import { KINDS } from '../../../../src/model/memory/memory.ts'
import { ORIGINS } from '../../../../src/model/origin.ts'
import { type LocalScope, SCOPE_FIELDS, type ScopeField } from '../../../../src/model/scope.ts'
import { useViewpoint } from '../../api/address.ts'
import { Field, ScopeFields, Select, type Typed } from '../../ui/fields.tsx'
import { capitalised, counted, memories, scopeInWords } from '../../ui/format.ts'
import { Badge, Name, When } from '../../ui/text.tsx'

// Which memories a rule or a hold covers: to type in, and to read.

interface Coverage {
  scope: Scope
  memories: Selector
  ids?: string[]
}

export function CoverageFields(): ReactNode {
  const { chosen } = useViewpoint()
  return (
    <fieldset>
      <legend>Which memories</legend>
      <ScopeFields fields={fieldsFor(chosen)} scope={chosen} none="Any" />
      <div className="fields">
        <Select label="Kind" name="kinds" options={KINDS} none="Any" />
        <Select label="Origin" name="origins" options={ORIGINS} none="Any" />
        <Field label="Tags" name="tags" placeholder="Any" hint="Capitals count." />
      </div>
    </fieldset>
  )
}

/** The usual fields, and any other that the chosen scope sets. */
export function fieldsFor(chosen: LocalScope): ScopeField[] {
  return SCOPE_FIELDS.filter((field) => field === 'user' || field === 'project' || chosen[field])
}

export function coverageOf(typed: Typed): Coverage {
  const memories = {
    kinds: typed.list<Kind>('kinds'),
    origins: typed.list<Origin>('origins'),
    tags: typed.tags('tags'),
  }
  return { scope: typed.scope(), memories }
}

function coverageInWords({ scope, memories, ids }: Coverage): ReactNode {
  const { kinds, origins, tags } = memories
  const parts = [
    ids?.length && counted(ids.length, 'named memory', 'named memories'),
    scopeInWords(scope, ''),
    kinds && `kind ${kinds.join(' or ')}`,
    origins && `origin ${origins.join(' or ')}`,
    tags && `tag ${tags.join(' or ')}`,
    memories.private !== undefined && (memories.private ? 'private' : 'not private'),
  ]
  return <Name>{capitalised(parts.filter(Boolean).join(', ') || 'all memories')}</Name>
}

export const nameCell = ({ name }: { name: string }): ReactNode => (
  <strong>
    <Name>{name}</Name>
  </strong>
)

export function coveredCell(rule: Coverage & { covers?: number | undefined }): ReactNode {
  const { covers = 0 } = rule
  return (
    <>
      {coverageInWords(rule)} <Badge tone={covers > 0 ? 'plain' : 'warn'}>{memories(covers)}</Badge>
    </>
  )
}

/** What to say of a rule that was just made. */
export function reachInWords({ covers = 0 }: { covers?: number | undefined }): string {
  return covers > 0
    ? `It covers ${memories(covers)} now.`
    : 'It covers no memory now. If it should, check its spelling and capitals.'
}

export function expiryCell({ expiresAt }: { expiresAt?: string }): ReactNode {
  if (!expiresAt) return 'Never'
  return (
    <>
      <When at={expiresAt} />{' '}
      {Date.parse(expiresAt) <= Date.now() && <Badge tone="bad">expired</Badge>}
    </>
  )
}
