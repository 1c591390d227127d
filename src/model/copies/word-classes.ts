// Word lists for copy detection. They are mostly English, with only the commonest words of other languages.

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/))

/** "t" is the end of "don't". */
export const NEGATIONS = setOf(`no not never t cannot without stop avoid
  nicht kein keine keinen pas jamais nunca non não не 不 没`)

/** How a speaker, or a note about them, names the user. */
export const FIRST_PERSON = setOf(`i im ive me my we our user customer
  ich bin habe mein meine yo soy estoy tengo mi je suis mon ma`)

export const SECOND_PERSON = setOf(`you your
  du sie bist dein deine ihr ihre tú tu eres estás tienes usted vous votre êtes`)

/** Swapping one of these for another does not change the meaning. Some are fragments of "I'm" or "didn't". */
export const INTERCHANGEABLE =
  setOf(`a an the this that these those it its they their he his she her
  am is are was were be been has have had do does did will would should must can to of and
  s m d re ve ll don won isn aren wasn weren doesn didn hasn haven couldn wouldn shouldn`)
