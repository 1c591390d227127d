/** Some chat templates supply the opening tag themselves, so the answer has only the closing tag. */
import { parseJson } from '../../model/text/json-text.ts'

const THOUGHTS = /^[\s\S]*<\/(?:think|thinking|reasoning)>|<(?:think|thinking|reasoning)>[\s\S]*$/gi

/** A single-line JSON string, or a bracket. */
const PIECE = /"(?:[^"\\\n]|\\.)*"|[[\]{}]/g

/** How many unclosed brackets the surrounding prose may have. */
const DEEPEST = 8

/** Extracts the JSON objects and arrays from a model's prose and code fences, in order. Reasoning blocks are ignored. */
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
