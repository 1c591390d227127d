import { type Handle, open } from 'asknown'
import { Control } from './control.ts'
import type { Conversation, Dataset, Question } from './conversations.ts'
import { inScratchFolder, sum } from './measure.ts'

interface Metric {
  name: string
  limit: number
  score(found: readonly { ref?: string; thread?: string }[], question: Question): number
}

const METRICS: Record<Dataset['name'], Metric> = {
  LoCoMo: {
    name: 'recall@10',
    limit: 10,
    score: (found, { evidence }) =>
      evidence.filter((id) => found.some(({ ref }) => ref === id)).length / evidence.length,
  },
  LongMemEval: {
    name: 'all@5',
    limit: 100,
    score(found, { evidence }) {
      const threads = [...new Set(found.map(({ thread }) => thread))].slice(0, 5)
      return Number(evidence.every((thread) => threads.includes(thread)))
    },
  },
}

/** Retrieval quality with the default settings, beside the control. */
export function reportQuality({ name, conversations }: Dataset): Promise<void> {
  const metric = METRICS[name]
  return inScratchFolder(async (location) => {
    const store = await open({ location })
    const ours: number[] = []
    const control: number[] = []
    for (const [at, conversation] of conversations.entries()) {
      const memory = store.as({ actor: 'bench', role: 'owner', scope: { user: `user-${at}` } })
      ours.push(...(await scoreStore(memory, conversation, metric)))
      control.push(...scoreControl(conversation, metric))
    }
    await store.close()
    const mean = (scores: number[]): string => (sum(scores) / scores.length).toFixed(3)
    console.log(
      `${name} ${metric.name}: ${mean(ours)} (control ${mean(control)}), ${ours.length} questions`,
    )
  })
}

async function scoreStore(
  memory: Handle,
  { turns, questions }: Conversation,
  { limit, score }: Metric,
): Promise<number[]> {
  await memory.rememberAll(turns)
  // The top ten are asked for as a user would; a longer list, with a budget that cuts no item.
  const tokens = limit > 10 ? 200_000 : undefined
  const scores: number[] = []
  for (const question of questions) {
    const { items } = await memory.recall(question.text, {
      limit,
      tokens,
      askedAt: question.askedAt,
    })
    scores.push(score(items, question))
  }
  return scores
}

function scoreControl({ turns, questions }: Conversation, { limit, score }: Metric): number[] {
  const control = new Control(':memory:')
  control.insert(turns.map(({ speaker, text }) => `${speaker}: ${text}`))
  const scores = questions.map((question) => {
    const found = control.search(question.text, limit).flatMap((place) => turns[place] ?? [])
    return score(found, question)
  })
  control.close()
  return scores
}
