import { unique } from '../collections.ts'

/** Bounds the number of file lookups for a long text. */
const MOST_PATHS = 200
const LONGEST_PATH = 300

const SEPARATORS = /[\s"'`“”‘’<>,;*|=]+|\]\(/
const SPACED_IN_BACKTICKS = /`([^`\s]{1,150} [^`\n]{1,150})`/g
const BEFORE = /^[([{@]+/
const AFTER = /(?:['’]s|:\d+(?:[:-]\d+)?|#L\d+(?:-L\d+)?|\(\)|[)\]}.:!?]){1,8}$/
const LIKE_A_PATH = /^(?!\w+:\/\/).*(?:\.\p{L}|[^/\\][/\\][^/\\])|^\p{Lu}\p{Ll}+file$/u

/** The words of a text that could be a file's path, or `path#symbol`. */
export function pathsNamedIn(text: string): string[] {
  const words = text.split(SEPARATORS).filter((word) => word.length <= LONGEST_PATH)
  const bare = words.map((word) => word.replace(BEFORE, '').replace(AFTER, ''))
  const spaced = [...text.matchAll(SPACED_IN_BACKTICKS)].map(([, path = '']) => path)
  return unique([...bare, ...spaced].filter((word) => LIKE_A_PATH.test(word))).slice(0, MOST_PATHS)
}
