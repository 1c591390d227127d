/**
 * Equal for turns with the same text and the same role. Which of the people is the user can change
 * from one call to the next, so all count as one.
 */
export function spellTurn(speaker: string | null | undefined, digest: string): string {
  return `${speaker === 'assistant' || speaker === 'tool' ? speaker : ''} ${digest}`
}
