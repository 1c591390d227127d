/**
 * Pieces that a language model's tokenizer rarely joins: a word in one case with the space before
 * it, up to three digits, white space, or any other character.
 */
const PIECE = / ?(?:[A-Z]?[a-z]+|[A-Z]+(?![a-z]))| ?\d{1,3}|\s+|./gsu

const CHARACTERS_PER_TOKEN = 4
const CAPITALS_PER_TOKEN = 2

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

/** The length of the longest start of `text` within `tokens`. It ends between characters. */
export function lengthWithin(text: string, tokens: number): number {
  let left = tokens
  for (const { 0: piece, index } of text.matchAll(PIECE)) {
    const cost = tokensOf(piece)
    if (cost > left) {
      const longWord = cost > 2 * CHARACTERS_PER_TOKEN
      return longWord ? index + Math.max(0, Math.floor(left)) : index
    }
    left -= cost
  }
  return text.length
}

function tokensOf(piece: string): number {
  const last = piece.charCodeAt(piece.length - 1)
  if (last > 0x7f) return Math.max(1, (Buffer.byteLength(piece) - 1) * 0.75)
  if (last >= 0x30 && last <= 0x39) return piece.startsWith(' ') ? 2 : 1
  if (last >= 0x41 && last <= 0x5a) return Math.ceil(piece.length / CAPITALS_PER_TOKEN)
  return Math.max(1, piece.length / CHARACTERS_PER_TOKEN)
}
