/** A fast path: most texts are ASCII, and so are already in every Unicode normal form. */
export function isAscii(text: string): boolean {
  return !/[\u0080-\uFFFF]/.test(text)
}
