import { readFileSync } from 'node:fs'
import { type Handle, type ModelOptions, open, type Store } from '../src/index.ts'
import { inScratchFolder, mean, ratio, sideBySide } from './measure.ts'

interface Fact {
  said: string
  /** The words of `said` that a later answer needs. */
  gist: string
  later: string
  /** The assistant's question, if `said` is a short answer. */
  asked?: string
  /** What the customer had said before the fact changed, and its gist. */
  before?: string
  oldGist?: string
}

interface Customers {
  filler: Record<string, string[]>
  customers: { language: string; facts: Fact[] }[]
}

const [TURNS, TURNS_A_THREAD, TOKENS] = [150, 10, 800]

function read<Set = Customers>(set: string): Set {
  return JSON.parse(readFileSync(new URL(`customers/${set}.json`, import.meta.url), 'utf8'))
}

/** Old values fall in the first half, and the facts all over what follows them. */
async function converse(
  memory: Handle,
  facts: readonly Fact[],
  filler: readonly string[],
): Promise<void> {
  const turns = filler.map((said) => [
    { role: 'user', content: said },
    { role: 'assistant', content: 'Okay.' },
  ])
  for (const [at, { said, asked, before }] of facts.entries()) {
    const placeAt = (share: number) => turns[Math.floor(share * turns.length)] ?? []
    const share = (at + 0.5) / facts.length
    if (before) placeAt(share / 2).push({ role: 'user', content: before })
    placeAt(share).push(...(asked ? [{ role: 'assistant', content: asked }] : []), {
      role: 'user',
      content: said,
    })
  }
  for (let at = 0; at < turns.length; at += TURNS_A_THREAD)
    await memory.capture(turns.slice(at, at + TURNS_A_THREAD).flat(), { thread: `chat-${at}` })
}

async function outcomesOf(store: Store, { filler, customers }: Customers) {
  const outcomes = []
  for (const [number, { language, facts }] of customers.entries()) {
    const memory = store.as({
      actor: 'assistant',
      role: 'agent',
      scope: { user: `customer-${number}` },
    })
    const all = filler[language] ?? filler.en ?? []
    const own = [...all.slice(number), ...all.slice(0, number)].slice(0, TURNS)
    await converse(memory, facts, own)
    await store.ready()
    const { blocks } = await memory.profile(undefined, { tokens: 20_000 })
    const lines = blocks.flatMap((block) => block.lines.map(({ text }) => text))
    const noise = own.filter((said) => lines.some((line) => said.includes(line)))
    const found = []
    for (const { gist, oldGist, later, said, before } of facts) {
      const { text } = await memory.recallFor([later], { tokens: TOKENS })
      // A fact's line has the bare value, which may be only a part of the gist.
      const has = (words: string): boolean =>
        text.includes(words) ||
        [...text.matchAll(/> [\w.]+: (.+)/g)].some(([, values = '']) =>
          values.split('; ').some((one) => words.includes(one)),
        )
      found.push({
        said,
        before,
        arrives: has(gist),
        isOldAlone: oldGist ? has(oldGist) && !has(gist) : undefined,
      })
    }
    outcomes.push({ isEnglish: language === 'en', found, noise, turns: own.length })
  }
  return outcomes
}

/** What reaches the prompt of a customer's next message, among turns that do not matter. */
export async function reportCustomers(
  sets: readonly string[],
  models: ModelOptions | undefined,
  isVerbose: boolean,
): Promise<void> {
  for (const set of sets) {
    const outcomes = await inScratchFolder(async (location) => {
      const store = await open({ location, ...(models && { models }) })
      return outcomesOf(store, { ...read(set.replace('changes-', '')), ...read(set) }).finally(() =>
        store.close(),
      )
    })
    const rows = [true, false].map((isEnglish) => {
      const own = outcomes.filter((one) => one.isEnglish === isEnglish)
      const found = own.flatMap((one) => one.found)
      const changed = found.filter(({ isOldAlone }) => isOldAlone !== undefined)
      const figures = {
        facts: found.length,
        'reach the prompt': mean(found.map(({ arrives }) => Number(arrives))).toFixed(3),
        'old value alone': `${changed.filter(({ isOldAlone }) => isOldAlone).length} of ${changed.length}`,
        'filler in the profile': mean(own.map(({ noise, turns }) => noise.length / turns)).toFixed(
          3,
        ),
      }
      return [`${set}, ${isEnglish ? 'English' : 'other languages'}`, figures]
    })
    console.table(Object.fromEntries(rows))
    if (!isVerbose) continue
    console.log(
      'Missed:',
      outcomes.flatMap(({ found }) => found.flatMap(({ said, arrives }) => (arrives ? [] : said))),
    )
    console.log(
      'Old value alone:',
      outcomes.flatMap(({ found }) =>
        found.flatMap(({ said, before, isOldAlone }) => (isOldAlone ? `${before} → ${said}` : [])),
      ),
    )
    console.log('Filler kept:', new Set(outcomes.flatMap(({ noise }) => noise)))
  }
}

/** The share of messages that leave something in the profile, each as a new user's only one. */
export async function reportStatements(models: ModelOptions | undefined): Promise<void> {
  const shares = await inScratchFolder(async (location) => {
    const store = await open({ location, ...(models && { models }) })
    const rows = []
    for (const [sort, messages] of Object.entries(read<Record<string, string[]>>('statements'))) {
      const kept = []
      for (const [at, message] of messages.entries()) {
        const memory = store.as({ actor: 'assistant', role: 'agent', scope: { user: sort + at } })
        await memory.capture([message], { thread: 'chat' })
        await store.ready()
        kept.push(Number((await memory.profile()).text !== ''))
      }
      rows.push([sort, { messages: kept.length, 'in the profile': mean(kept).toFixed(3) }])
    }
    await store.close()
    return rows
  })
  console.table(Object.fromEntries(shares))
}

/** What a long thread costs: sending it again, and reading its next turn. */
export async function reportLongThread(turns = 5000): Promise<void> {
  await inScratchFolder(async (location) => {
    const store = await open({ location, background: false })
    const as = (user: string): Handle =>
      store.as({ actor: 'assistant', role: 'agent', scope: { user } })
    const { filler, customers } = read('tuning')
    const said = [
      ...(filler.en ?? []),
      ...customers.flatMap(({ facts }) => facts.map((one) => one.said)),
    ]
    const turnAt = (at: number) => ({
      role: at % 2 === 0 ? 'user' : 'assistant',
      content: at % 2 === 0 ? `${said[(at / 2) % said.length]}` : `Here is answer ${at}.`,
    })
    const messages = Array.from({ length: turns }, (_, at) => turnAt(at))
    await as('long').capture(messages, { thread: 'chat' })
    await as('appending').capture(messages, { thread: 'chat' })
    await store.ready()
    const jobs = Array.from({ length: 30 }, (_, at) => turnAt(turns + at))
    const resend = await sideBySide(
      jobs,
      (turn) => messages.push(turn) && as('long').capture(messages, { thread: 'chat' }),
      (turn) => as('appending').capture([turn], { thread: 'chat', append: true }),
    )
    await store.ready()
    const tell = (user: string) => async (at: number) => {
      await as(user).capture([`I love hobby${at}. My knee is bad.`], {
        thread: 'chat',
        append: true,
      })
      await store.ready()
    }
    const extraction = await sideBySide(jobs.keys(), tell('long'), tell('new'))
    const asked = (user: string) => () => as(user).recallFor(['what should i cook tonight?'])
    const recall = await sideBySide(jobs, asked('long'), asked('new'))
    await store.close()
    console.table({
      'sent again with one more, to an append': ratio(resend),
      'extraction, to that of a new user': ratio(extraction),
      'recallFor, to that of a new user': ratio(recall),
    })
  })
}
