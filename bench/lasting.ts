import { lastingIn } from '../src/model/lasting/lasting.ts'
import { linesOf } from './labelled.ts'
import { mean } from './measure.ts'

interface Line {
  text: string
  label: 'explicit' | 'lasting' | 'passing'
  /** Words of the part that should last. */
  gist?: string
}

/** What the hooks keep of a user's messages. A statement counts only if what is kept has its gist. */
export function reportLasting(sets: readonly string[]): void {
  const rows = sets.map((set) => {
    const lines = linesOf<Line>(`lasting/${set}.jsonl`).map(({ text, label, gist = '' }) => {
      const found = lastingIn(text).filter((one) => one.text.includes(gist))
      return { label, atOnce: found.some(({ isSure }) => isSure), isFound: found.length > 0 }
    })
    const share = (labels: string[], holds: (line: (typeof lines)[number]) => boolean): string =>
      mean(
        lines.filter(({ label }) => labels.includes(label)).map((line) => Number(holds(line))),
      ).toFixed(3)
    const figures = {
      'explicit, at once': share(['explicit'], ({ atOnce }) => atOnce),
      'other lasting, at once': share(['lasting'], ({ atOnce }) => atOnce),
      'all lasting, kept or proposed': share(['explicit', 'lasting'], ({ isFound }) => isFound),
      'passing, at once': share(['passing'], ({ atOnce }) => atOnce),
      'passing, proposed': share(['passing'], ({ isFound, atOnce }) => isFound && !atOnce),
    }
    return [set, figures]
  })
  console.log('What the user says should last')
  console.table(Object.fromEntries(rows))
}
