import { anyOf } from '../text/any-of.ts'
import { isPlaceholder } from './look.ts'
import { type Detector, matching } from './match.ts'

// Every pattern here starts from a literal and has bounded or disjoint repeats, so that a scan is
// linear in the length of the text.

const KEY_LABEL = '[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----'
const KEY_HEADERS = String.raw`(?:(?:\s|\\[rn]){1,8}(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]*)*`
const KEY_BODY = String.raw`[A-Za-z0-9+/=\s\\>#"',]*(?=-----END)|(?:[\s\\]+[A-Za-z0-9+/=]{16,})*`

/** Also matches a truncated key, and a key that is quoted or written with `\n`. */
const PRIVATE_KEY = new RegExp(
  `-----BEGIN${KEY_LABEL}${KEY_HEADERS}(?:${KEY_BODY})(?:-----END${KEY_LABEL})?`,
  'gd',
)

const URL_PASSWORD =
  /:\/\/[^\s:/?#"'[]{0,256}:(?!\d{1,5}[/?#"',])(?<secret>[^\s"]{1,256}?)@(?![^\s/@]{0,256}@)/dg
const AUTHORIZATION =
  /\b(?:Bearer|Authorization["']?: ?["']?(?:Basic|Token)) (?<secret>[\w.~+/-]{7,}[\w+/]=*)/dgi
const JWT = /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/dg
const AWS_KEY_ID = /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/dg
const KEY_PREFIX = anyOf(
  /sk-/, // OpenAI, Anthropic and others
  /[sr]k_(?:live|test)_|whsec_/, // Stripe
  /AIza|ya29\.|GOCSPX-/, // Google
  /gh[opusr]_|github_pat_/,
  /hf_/, // Hugging Face
  /pypi-Ag/,
  /AGE-SECRET-KEY-/,
  /asknown_(?=[\w-]{60})/,
)
const PREFIXED_KEY = new RegExp(String.raw`(?<![\w-])${KEY_PREFIX}[\w-]{16,}`, 'dg')

/** Where a command or a statement takes a password with no name before it. */
const BEFORE_PASSWORD = anyOf(
  /\bmysql\w* [^\n]{0,100}?(?<= )-p/,
  /\bsshpass -p ?/,
  /\bcurl [^\n]{0,200}?(?<= )(?:-u|--user) ["']?[^\s:]{1,100}:/,
  /\bIDENTIFIED BY (?=["'])/,
)
const PASSWORD_ARGUMENT = new RegExp(String.raw`${BEFORE_PASSWORD}["']?(?<secret>[^\s"']+)`, 'dg')

/** Where a URL or a cookie is itself the credential. */
const BEFORE_TOKEN = anyOf(
  /https?:\/\/(?=[\w-]{24,200}@)/,
  /[?&](?:sig|X-Amz-Signature)=/,
  /\/api\/webhooks\/\d{1,24}\//,
  /(?:session|sid)\w{0,20}=(?<=\bCookie: [^\n]{0,500})/,
)
const CARRIED_TOKEN = new RegExp(String.raw`${BEFORE_TOKEN}(?<secret>[\w%+/=.-]{16,})`, 'dg')

/** Unlike a word or a hyphenated name, it has a digit, or a capital after a small letter. */
const isMixed = (value: string): boolean => /\d|[a-z][A-Z]/.test(value)
const isGiven = (password: string): boolean => !isPlaceholder(password)

/** Credentials that are recognised by their format or their position. */
export const credentials: Detector[] = [
  matching('private-key', PRIVATE_KEY, (key) => /[\w+/]{12}|END/.test(key)),
  matching('password', URL_PASSWORD, isGiven),
  matching('password', PASSWORD_ARGUMENT, isGiven),
  matching('jwt', JWT),
  matching('aws-key', AWS_KEY_ID),
  matching('api-key', PREFIXED_KEY, isMixed),
  matching('token', AUTHORIZATION, isMixed),
  matching('token', CARRIED_TOKEN),
]
