/** Some chat templates open the thoughts themselves, so only their end is in the answer. */
import { parseJson } from '../../model/text/json-text.ts'

const THOUGHTS = /^[\s\S]*<\/(?:think|thinking|reasoning)>|<(?:think|thinking|reasoning)>[\s\S]*$/gi

/** A string, which ends with its line, or a bracket. */
const PIECE = /"(?:[^"\\\n]|\\.)*"|[[\]{}]/g

/** So many brackets may be left open by a remark. */
const DEEPEST = 8

/** The objects and lists of JSON that stand among a model's remarks and code fences, in order. Its thoughts do not count. */
export function jsonWithin(answer: string): unknown[] {
  const text = answer.replace(THOUGHTS, '')
  const opened: number[] = []
  const found: { start: number; value: unknown }[] = []
  for (const { 0: piece, index } of text.matchAll(PIECE)) {
    if (piece === '{' || piece === '[') opened.push(index)
    const start = piece === '}' || piece === ']' ? opened.pop() : undefined
    const value =
      start === undefined || opened.length > DEEPEST
        ? undefined
        : parseJson(text.slice(start, index + 1))
    if (start === undefined || value === undefined) continue
    while ((found.at(-1)?.start ?? -1) > start) found.pop()
    found.push({ start, value })
  }
  return found.map(({ value }) => value)
}
