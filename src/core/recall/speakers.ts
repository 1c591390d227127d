import { speakerMarker } from '../../model/index/markers.ts'
import type { Reach } from '../../model/scope.ts'
import { Analyser } from '../../model/text/analysis.ts'
import { shelvesSeenFrom } from '../../storage/memory/shelf-choice.ts'
import type { Call } from '../gate/call.ts'

/** A word with a capital, and the "'s" after it. */
const NAME = /(?<![\p{L}\p{N}])(\p{Lu}\p{Ll}+)(['’]s)?(?![\p{L}\p{N}])/gu

/**
 * Rewrites questions in the first person of the speaker they name: "Where does Ada live?" becomes "Where does I live?"
 * To an embedder, a name makes all of that speaker's turns, and every greeting, closer than the answer.
 */
export async function inFirstPerson(
  call: Call,
  reach: Reach,
  texts: readonly string[],
): Promise<string[]> {
  const analyser = new Analyser()
  const markerOf = (name = ''): string => speakerMarker(analyser.terms(name)[0]?.text ?? '')
  const names = texts.flatMap((text) => [...text.matchAll(NAME)].map(([, name = '']) => name))
  const markers = names.filter((name) => !analyser.terms(name)[0]?.stop).map(markerOf)
  if (markers.length === 0) return [...texts]
  const found = await call.read(({ postings }) => postings.find(shelvesSeenFrom(reach), markers))
  const speakers = new Set(found.map(({ term }) => term))
  return texts.map((text) =>
    text.replace(NAME, (whole, name: string, owns?: string) => {
      if (!speakers.has(markerOf(name))) return whole
      return owns ? 'my' : 'I'
    }),
  )
}
