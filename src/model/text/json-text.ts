/** Whether a text is an object or a list in JSON, as a tool's result often is. */
export function isJsonText(text: string): boolean {
  return /^\s*[{[]/.test(text) && parses(text)
}

/** Undefined if it is not JSON. The parser's own error would quote the text, which may hold a secret. */
export function parseJson(json: string): unknown {
  try {
    return JSON.parse(json)
  } catch {
    return undefined
  }
}

export function parses(json: string): boolean {
  return parseJson(json) !== undefined
}

/** If the text is JSON, decodes its escapes so that its words can be read. */
export function withoutEscapes(text: string): string {
  if (!text.includes('\\') || !isJsonText(text)) return text
  return text.replace(/\\(?:u.{4}|.)/g, (escaped) => JSON.parse(`"${escaped}"`))
}
