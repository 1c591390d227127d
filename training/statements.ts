import { embedderOf } from '../src/integrations/models/embedder.ts'
import { PRESETS } from '../src/integrations/models/known-models.ts'
import { modelsFolder } from '../src/integrations/models/local/folders.ts'
import { toVector } from '../src/model/index/vectors.ts'
import { TOPICS } from '../src/model/memory/topics.ts'
import { featuresOf, featuresOfVector } from '../src/model/statements/features.ts'
import { asidesOf } from './asides.ts'
import { type Example, train } from './regression.ts'
import { saveWeights, sentencesIn } from './sentences.ts'

// Trains the classifiers of what people say of themselves: whether it lasts, and its topic. Each is made once
// for words alone, and once for the multilingual model's vectors. Its argument is the folder of models.
type Labelled = Example[]
const isLasting = (all: Labelled): Labelled =>
  all.map((one) => ({ ...one, label: Math.sign(one.label) }))
const topics = (all: Labelled): Labelled =>
  all.flatMap((one) => (one.label > 0 ? { ...one, label: one.label - 1 } : []))

const sentences = sentencesIn('statements', ['none', ...TOPICS])
const byWords = sentences.map(({ sentence, label }) => ({ features: featuresOf(sentence), label }))
const asides = asidesOf(sentences).map(({ sentence, label }) => ({
  features: featuresOf(sentence),
  label,
}))
saveWeights('statements/words', {
  lasting: train(isLasting([...byWords, ...asides]), { fewest: 2, penalty: 3, smallest: 6 }),
  topic: train(topics(byWords), { fewest: 3, penalty: 2, smallest: 20 }),
})

const model = PRESETS.multilingual.embedder
const embedder = embedderOf(model, modelsFolder(process.argv[2]))
const texts = sentences.map(({ sentence }) => sentence)
const vectors = (
  await embedder.embed(texts, { purpose: 'passage', signal: new AbortController().signal })
).map(toVector)
await embedder.close?.()
const mean = Array.from(vectors[0] ?? [], (_, at) =>
  Number((vectors.reduce((sum, vector) => sum + (vector[at] ?? 0), 0) / vectors.length).toFixed(4)),
)
const byMeaning = vectors.map((vector, at) => ({
  ...featuresOfVector(vector, mean),
  label: sentences[at]?.label ?? 0,
}))
const byBoth = byMeaning.map((one, at) => ({
  ...one,
  features: [...one.features, ...(byWords[at]?.features ?? [])],
}))
saveWeights('statements/meaning', {
  model,
  mean,
  lasting: train(isLasting(byBoth), { fewest: 2, penalty: 4, smallest: 5 }),
  topic: train(topics(byMeaning), { fewest: 1, penalty: 3, smallest: 0 }),
})
