import { Fields, invalid } from './fields.ts'
import { valuesIn } from './json-values.ts'
import { type Position, type Reader, recordsOf, type SourceEntry } from './source.ts'

/** A memory for each observation, under a line that names its entity, and one for each relation. */
export const readServerMemory: Reader = (file) =>
  recordsOf(valuesIn(file, 'record'), (value, at) => {
    const record = new Fields(value)
    const type = record.word('type')
    if (type === 'entity') return observationsOf(record, at)
    if (type === 'relation') return [relationOf(record, at)]
    throw invalid('type', 'must be entity or relation')
  })

function observationsOf(record: Fields, at: Position): SourceEntry[] {
  const entity = record.required('name')
  const entityType = record.text('entityType')
  const heading = entityType ? `${entity} (${entityType})` : entity
  const observations = record
    .list('observations')
    .flatMap((observations) => new Fields({ observations }).text('observations') ?? [])
  const texts =
    observations.length > 0 ? observations.map((one) => `${heading}\n${one}`) : [heading]
  const metadata = { entity, ...(entityType && { entityType }) }
  return texts.map((text) => ({ at, id: entity, input: { text, metadata } }))
}

/** A relation links two entities, which are not memories, so it is saved as a sentence. */
function relationOf(record: Fields, at: Position): SourceEntry {
  const from = record.required('from')
  const relationType = record.required('relationType')
  const to = record.required('to')
  const input = { text: `${from} ${relationType} ${to}`, metadata: { from, relationType, to } }
  return { at, id: `${from}#${relationType}`, input }
}
