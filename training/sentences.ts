import { readdirSync, readFileSync, writeFileSync } from 'node:fs'

/** The model-labelled sentences in a folder beside this file. Each line is a label, a tab and a sentence. */
export function sentencesIn(
  name: string,
  labels: readonly string[],
): { sentence: string; label: number }[] {
  const folder = new URL(`${name}/`, import.meta.url)
  return readdirSync(folder)
    .flatMap((file) => readFileSync(new URL(file, folder), 'utf8').trim().split('\n'))
    .map((line) => {
      const [label = '', sentence = ''] = line.split('\t')
      return { sentence, label: labels.indexOf(label) }
    })
}

/** `folder` is under `src/model/`. */
export function saveWeights(folder: string, weights: object): void {
  writeFileSync(
    new URL(`../src/model/${folder}/weights.json`, import.meta.url),
    `${JSON.stringify(weights)}\n`,
  )
}
