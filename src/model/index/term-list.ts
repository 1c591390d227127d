/**
 * The terms of one memory as a single string, with `\nTERM FREQUENCY` for each term. It takes a tenth of the memory of
 * a Map, which matters in a large batch.
 */
export type TermList = string

export function toTermList(frequencies: ReadonlyMap<string, number>): TermList {
  const lines = ['']
  for (const [term, frequency] of frequencies) lines.push(`${term} ${frequency}`)
  return lines.join('\n')
}

/** How a term's line begins. */
export function lineOf(term: string): string {
  return `\n${term} `
}

export function eachTerm(list: TermList, visit: (term: string, frequency: number) => void): void {
  for (let start = 0; start < list.length; ) {
    const next = list.indexOf('\n', start + 1)
    const end = next < 0 ? list.length : next
    const space = list.lastIndexOf(' ', end - 1)
    visit(list.slice(start + 1, space), Number(list.slice(space + 1, end)))
    start = end
  }
}
