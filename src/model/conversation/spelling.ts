/**
 * A key that is equal for turns with the same text and role. All human speakers count as one role, since which of them
 * is the user can change between calls.
 */
export function spellTurn(speaker: string | null | undefined, digest: string): string {
  return `${speaker === 'assistant' || speaker === 'tool' ? speaker : ''} ${digest}`
}
