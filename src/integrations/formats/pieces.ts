const BREAKS = ['\n\n', '\n', ' ']

/** Splits a text into pieces of at most `bytes` bytes, between paragraphs, lines or words where possible. */
export function piecesOf(text: string, bytes: number): string[] {
  if (Buffer.byteLength(text) <= bytes) return [text]
  const room = new Uint8Array(bytes)
  const pieces: string[] = []
  for (let rest = text; rest !== ''; ) {
    const fitting = rest.slice(0, new TextEncoder().encodeInto(rest.slice(0, bytes + 1), room).read)
    const cut = BREAKS.map((mark) => fitting.lastIndexOf(mark)).find(
      (at) => at > fitting.length / 2,
    )
    const piece = fitting.length === rest.length ? fitting : fitting.slice(0, cut)
    pieces.push(piece)
    rest = rest.slice(piece.length)
  }
  return pieces
}
