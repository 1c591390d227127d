import type { Handle, ModelOptions } from 'asknown'
import { open } from 'asknown'
import { linesOf } from './labelled.ts'
import { inScratchFolder, mean } from './measure.ts'

interface Line {
  label: 'reversal' | 'compatible' | 'other'
  old: string
  new?: string
  prompt?: string
}

/** An agent saves later notes without `replaces`, and settles nothing. What do prompts bring then? */
export async function reportReversals(
  sets: readonly string[],
  models?: ModelOptions,
): Promise<void> {
  const rows: Record<string, object> = {}
  for (const set of sets)
    await inScratchFolder(async (location) => {
      const store = await open({ location, models, background: false })
      const memory = store.as({ actor: 'agent', role: 'owner', scope: { project: 'p' } })
      rows[set] = await measure(memory, linesOf<Line>(`reversals/${set}.jsonl`), () => store.work())
      await store.close()
    })
  console.log('Changed decisions')
  console.table(rows)
}

async function measure(
  memory: Handle,
  lines: readonly Line[],
  embed: () => Promise<unknown>,
): Promise<object> {
  const save = async (text: string): Promise<{ id: string; named: string[] }> => {
    const { id } = await memory.remember({ text, origin: 'agent' })
    await embed()
    return { id, named: (await memory.compare(id)).nearest.map((one) => one.id) }
  }
  const olds = []
  for (const { old } of lines) olds.push((await save(old)).id)
  const cases = []
  for (const [at, { label, new: text, prompt = '' }] of lines.entries())
    if (text) cases.push({ label, prompt, old: olds[at] ?? '', ...(await save(text)) })

  const all = { named: [], oldFirst: [], hasNew: [], hasCompatible: [], others: [] } as Record<
    string,
    number[]
  >
  for (const { label, prompt, old, id, named } of cases) {
    const { items } = await memory.recall(prompt, { unasked: true, limit: 3, tokens: 800 })
    const pair = items.map((one) => one.id).filter((one) => one === old || one === id)
    const found =
      label === 'reversal'
        ? { named: named.includes(old), oldFirst: pair[0] === old, hasNew: pair.includes(id) }
        : { hasCompatible: pair.includes(old) }
    for (const [name, value] of Object.entries({ ...found, others: items.length - pair.length }))
      all[name]?.push(Number(value))
  }
  return Object.fromEntries(
    Object.entries(all).map(([name, values]) => [name, mean(values).toFixed(2)]),
  )
}
