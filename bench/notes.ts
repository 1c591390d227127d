import type { Dataset } from './conversations.ts'

const NOTE_BYTES = 200

/**
 * An endless supply of different notes of about 200 bytes, each made of the data's own sentences,
 * drawn with a fixed seed.
 */
export function noteSource(datasets: readonly Dataset[]): (count: number) => string[] {
  const turns = datasets.flatMap(({ conversations }) => conversations.flatMap(({ turns }) => turns))
  const sentences = [...new Set(turns.flatMap(({ text }) => text.split(/(?<=[.!?])\s+|\n+/)))]
  let seed = 1
  const sentence = (): string => {
    // The Park-Miller generator.
    seed = (seed * 48_271) % 2_147_483_647
    return sentences[seed % sentences.length] ?? ''
  }
  const made = new Set<string>()
  const note = (): string => {
    let text = ''
    while (text.length <= NOTE_BYTES) text += `${sentence()} `
    text = text.slice(0, text.lastIndexOf(' ', NOTE_BYTES + 3)).trim()
    if (text === '' || made.has(text)) return note()
    made.add(text)
    return text
  }
  return (count) => Array.from({ length: count }, note)
}
