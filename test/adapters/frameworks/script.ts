export const REPLY = 'Noted, thank you.'
export const FORECAST = 'Hail is expected over Tromsø.'

/** What a scripted model does: the calls of tools that it was given, one at a time, and then a reply. */
export class Script {
  prompts = []
  #calls = []

  willCall(name, input = {}) {
    this.#calls.push({ name, input, id: `call-${this.prompts.length}-${this.#calls.length}` })
  }

  /** Notes the prompt, and gives the call to make, if there is one. */
  next(prompt) {
    this.prompts.push(JSON.stringify(prompt))
    return this.#calls.shift()
  }

  get last() {
    return this.prompts.at(-1)
  }
}

/** The reply as it is streamed. */
export const PIECES = REPLY.split(/(?= )/)

export async function joined(stream, textOf = (piece) => piece) {
  let text = ''
  for await (const piece of stream) text += textOf(piece) ?? ''
  return text
}

/** A function that makes one thing for each list of arguments, and keeps it. */
export function oneFor(make) {
  const made = new Map()
  return (...names) => {
    const key = JSON.stringify(names)
    if (!made.has(key)) made.set(key, make(...names))
    return made.get(key)
  }
}
