/**
 * Pieces that a language model's tokenizer rarely joins: a word in one case, up to three digits or
 * a character beyond ASCII, each with the space before it; white space; or any other character.
 */
const PIECE = / ?(?:[A-Z]?[a-z]+|[A-Z]+(?![a-z]))| ?\d{1,3}| ?\P{ASCII}|\s+|./gsu

const CHARACTERS_PER_TOKEN = 4
const CAPITALS_PER_TOKEN = 2
const TOKENS_PER_EXTRA_BYTE = 0.75

/**
 * An estimate of what `text` costs in a prompt, made to err on the high side for prose, code,
 * numbers and other scripts. A real tokenizer would take longer to load than a recall takes to
 * run, and would still be one model's.
 */
export function estimateTokens(text: string): number {
  let tokens = 0
  for (const piece of text.match(PIECE) ?? []) tokens += tokensOf(piece)
  return Math.ceil(tokens)
}

/** The length of the longest prefix of `text` that fits in `tokens`. It never splits a character. */
export function lengthWithin(text: string, tokens: number): number {
  let left = tokens
  for (const { 0: piece, index } of text.matchAll(PIECE)) {
    const cost = tokensOf(piece)
    if (cost > left) {
      const longWord = cost > 2 * CHARACTERS_PER_TOKEN
      return longWord ? index + Math.max(0, Math.floor(left) - 1) : index
    }
    left -= cost
  }
  return text.length
}

function tokensOf(piece: string): number {
  const spaced = piece.startsWith(' ')
  const last = piece.charAt(piece.length - 1)
  if (last > '\x7f') return (Buffer.byteLength(piece) - Number(spaced) - 1) * TOKENS_PER_EXTRA_BYTE
  if (last >= '0' && last <= '9') return spaced ? 2 : 1
  if (last >= 'A' && last <= 'Z') return Math.ceil(piece.length / CAPITALS_PER_TOKEN)
  // Letters with no space before them are often no word, but part of a hash or a name.
  const unspacedLetters = !spaced && piece.length > 1 && last >= 'a' && last <= 'z'
  return Math.max(1, piece.length / CHARACTERS_PER_TOKEN) + Number(unspacedLetters)
}
