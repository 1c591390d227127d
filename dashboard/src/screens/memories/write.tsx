import type { Item, Kind, WriteResult } from 'asknown'
import type { ReactNode } from 'react'
import { KINDS } from '../../../../src/model/memory/memory.ts'
import { statusInWords } from '../../../../src/model/standing/standing.ts'
import { Field, Select, TextArea, type Typed } from '../../ui/fields.tsx'

export function ContentFields({ of, hint }: { of?: Item; hint: string }): ReactNode {
  return (
    <>
      <TextArea label="Text" name="text" defaultValue={of?.text} hint={hint} required />
      <div className="fields">
        <Select label="Kind" name="kind" options={KINDS} defaultValue={of?.kind} />
        <Field
          label="Tags"
          name="tags"
          defaultValue={of?.tags.join(', ')}
          placeholder="With commas"
        />
      </div>
    </>
  )
}

export function contentOf(typed: Typed): { text: string; kind: Kind | undefined; tags: string[] } {
  return { text: typed.raw('text'), kind: typed.text<Kind>('kind'), tags: typed.tags('tags') ?? [] }
}

export function outcomeOf(result: WriteResult): string {
  const { outcome, standing, redacted, conflicts } = result
  if (outcome === 'duplicate') return 'That is already remembered.'
  return [
    standing === 'current' ? 'Saved.' : `Saved as ${statusInWords(result)}.`,
    redacted.length > 0 && `A secret was taken out: ${redacted.join(', ')}.`,
    conflicts.length > 0 && 'It seems to contradict another memory, and waits in the review queue.',
  ]
    .filter(Boolean)
    .join(' ')
}
