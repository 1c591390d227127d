/** Whether a text is an object or a list in JSON, as a tool's result often is. */
export function isJsonText(text: string): boolean {
  return /^\s*[{[]/.test(text) && parses(text)
}

export function parses(json: string): boolean {
  try {
    JSON.parse(json)
    return true
  } catch {
    return false
  }
}

/** For reading its words: if the text is JSON, each escape gives way to what it stands for. */
export function withoutEscapes(text: string): string {
  if (!text.includes('\\') || !isJsonText(text)) return text
  return text.replace(/\\(?:u.{4}|.)/g, (escaped) => JSON.parse(`"${escaped}"`))
}
