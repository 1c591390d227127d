import { isEnglish } from '../src/model/extraction/doubts.ts'
import { classOf, tokensOf } from '../src/model/statements/words.ts'

interface Labelled {
  sentence: string
  label: number
}

const PAIRS = 1500
const LONGEST = 10
const LINKS = [', ', ' ', ' btw ', ' and ', ', also ', ' - ']

/**
 * Requests joined to statements, and as many joined to other remarks. Without them the classifier takes the words of
 * a request as evidence against, and misses "where is my parcel im vegan btw".
 */
export function asidesOf(all: readonly Labelled[]): Labelled[] {
  const short = all.filter(
    ({ sentence }) =>
      isEnglish(sentence) &&
      /^[ -~]+$/.test(sentence) &&
      tokensOf(sentence).length <= LONGEST &&
      !/\? \S/.test(sentence),
  )
  const remarks = short.filter(({ label }) => label === 0)
  const statements = short.filter(({ label }) => label > 0)
  const requests = remarks.filter(({ sentence }) =>
    tokensOf(sentence).some((token) => ['ERRAND', 'ASK'].includes(classOf(token) ?? '')),
  )
  return [statements, remarks].flatMap((others) =>
    Array.from({ length: PAIRS }, (_, at) => {
      // Strides that are primes go through each list with no dice.
      const [request, other] = [
        requests[(at * 31) % requests.length],
        others[(at * 37) % others.length],
      ]
      const halves = at % 5 < 3 ? [request, other] : [other, request]
      const [first = '', second = ''] = halves.map((one) => one?.sentence)
      return {
        sentence: first.replace(/[.?!]$/, '') + LINKS[at % LINKS.length] + second,
        label: other?.label ?? 0,
      }
    }),
  )
}
