import { anyWord } from './folded.ts'

// The words that stand between a label and its value, in the languages of labels.ts.

const whole = (list: string): RegExp => new RegExp(`^${anyWord(list)}$`)

/** "Is", "was" and "reads". */
export const COPULA = whole(`
  is, was, 's, ist, war, lautete?, heißt, wäre, es, era, será, sería, est, c'est, c'était, était, sera
  è, foi, este, är, er, var, oli, je, jest, brzmi, are, είναι, это, це, был, будет, такой, е
  adalah, ialah, yaitu, ni, hai, ay, هي, هو, היא, הוא, זה, है, হল, হলো, 은, 는, 이, 가
`)

/** A label with a word that means "is" only in the label's language: Finnish, Polish and Vietnamese. */
export const LOCAL_COPULA = /^(?:salasana\w* on|hasl\w+ to|(?:mat.?khau|password) la)$/

/** "Is" in the scripts that have no spaces, with the words that may be joined to it. */
export const JOINED_COPULA = whole(`
  (です|なんです)?(は|が), って, .*(คือ|เป็น), (现在|現在|已经|已經|已|应该|應該|默认|預設|就|还|還|也|都)*(是|为|為|係)
  (已经|已經|已)?(修?改|更改|换|換|设置?|設置?|設定|重置)(成|为|為)了?
`)

/** Words that may be skipped, as in "is now". */
export const FILLER = whole(`
  now, still, just, actually, simply, jetzt, nun, übrigens, noch, immer, einfach, ahora, maintenant
  le, el, agora, ora, nu, теперь, сейчас, teraz, şu, artık, sekarang
`)

/** "To", which leads to a value after a verb of change, and otherwise to what the secret is for. */
export const TOWARDS = whole(
  'to, auf, zu, a, por, para, en, par, in, naar, till, til, na, на, を, 을, 를',
)

export const CHANGE = new RegExp(
  anyWord(`
    chang, reset, set , änder, gesetzt, setze, cambi, mud(ei|ar|ou), tro(quei|c), alter(ei|ad), wijzig
    verander, ändra, zmieni, (с|по|из)мен(и|я), змін, 変更, 変え, 設定, にし, 변경, 바꾸, 바꿨
  `),
)

/** Prepositions that introduce whose secret it is, or what it is for. */
export const PREPOSITION = whole(`
  for, of, on, to, at, für, von, vom, zum, zur, des, der, de, del, du, d'.+, da, do, di, della, per
  pour, para, voor, van, för, till, til, dla, pro, k, от, для, к, у, на, від, до, untuk, của
`)

/** "My" in languages that put it after the noun, and other words that often follow a label. */
export const OWNER = whole('saya, aku, ko, langu, mea, mitt, меня, μου, שלי, من, wi fi, admin')

/** "My" and "the", before a label. */
export const POSSESSIVE = anyWord(`
  my, our, the, meine?, unser, das, die, mi, la, el, mon, le, minha, a, mijn, het, moje, мой, наш, мій
`)

/** Remarks that stand where a password would, as in "password: required". */
export const REMARK = whole(`
  required, optional, forgotten, incorrect, invalid, wrong, expired, unknown, changed, none, hidden
  true, false, null, nil, undefined, string, str, text, yes, no, ok, n/a, todo, tbd
  erforderlich, pflichtfeld, vergessen, falsch, ungültig, abgelaufen, unbekannt, geändert, keine?s?
  leer, ja, nein, obligatori(a|o), obrigatóri(a|o), obbligatori(a|o), requerid(a|o), opcional
  incorrec?t(a|o|e), inválid(a|o|e), olvidada, ninguna, nenhuma, sí, obligatoire, requis, oublié
  expiré, aucun, oui, non, verplicht, vergeten, wymagane, gerekli, zorunlu, wajib
  обязател(ен|ьно|ьный), неверный, забыла?, нет, да, изменён, مطلوبة?
`)
