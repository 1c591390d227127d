import { openStore, settableClock } from './store.ts'

export const ALICE = { user: 'alice' }

/** A store on 15 June 2026, with Alice's owner and a way to have her say things. */
export async function listening(options = {}) {
  const clock = settableClock('2026-06-15T12:00Z')
  const opened = await openStore({ clock, background: false, ...options })
  const memory = opened.owner(ALICE)
  let threads = 0
  return {
    ...opened,
    clock,
    memory,
    /** Captures the messages in a new thread, waits for extraction, and gives the first turn's id. */
    async say(messages, more = {}, as = memory) {
      const { ids } = await as.capture([messages].flat(), { thread: `t${++threads}`, ...more })
      await opened.store.ready()
      return ids[0]
    },
    value: async (key, at) => (await memory.fact(key, at)).value,
    quotes: async () =>
      (await memory.list()).items.filter(({ form }) => form === 'quote').reverse(),
  }
}

/** An extractor that notes what it is given. */
export function scripted(extract, more = {}) {
  const asked = []
  return {
    name: 'scripted',
    ...more,
    asked,
    extract(turn, call) {
      asked.push({ ...turn, keys: call.keys })
      return extract(turn, call)
    },
  }
}

/** Takes the turn's last word for the user's city, whatever the turn says. */
export const lastWord = ({ text }) => [
  { quote: text, key: 'home.city', value: text.match(/\p{L}+/gu).at(-1) },
]

export const linesOf = ({ blocks }) => blocks.flatMap(({ lines }) => lines.map(({ text }) => text))
