import { isInDoubt } from '../api/handles.ts'
import { capitalised } from './format.ts'

/** The labels of the fields that the API calls otherwise. */
const LABELS: Record<string, string> = {
  days: 'After days',
  expiresAt: 'Ends',
  validFrom: 'True from',
  validUntil: 'True until',
  validAt: 'True at',
  knownAt: 'Known at',
  memory: 'Memory id',
  subject: 'Whose fact',
  query: 'Search',
  idOrLabel: 'Ticket or bundle id',
  actions: 'Read, write, review or erase',
  narrow: 'A request may choose',
}

/** A field's path at the start of a complaint, as `claims[0].key: `. */
const PATH = /(?<=^|; )[a-z][\w.[\]]*(?=: )/g

/** An error's message in the words of the forms. */
export function errorInWords(error: Error): string {
  const message = error.message
    .replace(PATH, (path) => {
      const name = path.match(/[a-z]\w*/gi)?.at(-1) ?? path
      return LABELS[name] ?? capitalised(name)
    })
    .replace('a Date or ISO 8601', 'a date')
    .replace(/\bvalid(?:From|Until)\b/g, (name) => `"${LABELS[name]}"`)
  return isInDoubt(error) ? `${message} It is safe to try again.` : message
}
