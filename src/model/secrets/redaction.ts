import type { ClaimDraft } from '../facts/claim.ts'
import type { Json, Scalar } from '../json.ts'
import type { Draft } from '../memory-input.ts'
import { blankColours } from '../text/colours.ts'
import { isJsonText } from '../text/json-text.ts'
import { assignments, kindNamed } from './assignments.ts'
import { cardNumbers, ibans, isOrderNumber } from './bank-numbers.ts'
import { credentials } from './credentials.ts'
import { type Detector, markFor, matching, merged, withMarks } from './finding.ts'
import { redactJsonText, withValuesApart } from './in-json.ts'
import { isReference } from './look.ts'
import { compilePattern, type SecretPattern } from './pattern.ts'
import { vendorTokens } from './vendor-tokens.ts'

/** The most specific first: where findings start together, the first names the kind. */
const BUILT_IN: Detector[] = [vendorTokens, ...credentials, ibans, cardNumbers, assignments]

export interface Redacted {
  draft: Draft
  /** The kinds of secret that were taken out, in alphabetical order. */
  redacted: string[]
}

function detectorsFor(patterns: readonly SecretPattern[]): Detector[] {
  const custom = patterns.map((pattern) => matching(pattern.kind, compilePattern(pattern)))
  return [...custom, ...BUILT_IN]
}

export function redactText(text: string, patterns: readonly SecretPattern[]): string {
  return new Pass(detectorsFor(patterns)).text(text)
}

/** Makes a function that replaces the secrets in every field of a draft that is stored as given. */
export function redactor(patterns: readonly SecretPattern[]): (draft: Draft) => Redacted {
  const detectors = detectorsFor(patterns)
  return (draft) => {
    const pass = new Pass(detectors)
    const clean: Draft = {
      ...draft,
      text: pass.text(draft.text),
      tags: draft.tags.map((tag) => pass.text(tag)),
      anchors: draft.anchors.map((anchor) => pass.text(anchor)),
      metadata: pass.fields(draft.metadata),
      claims: draft.claims.map((claim) => pass.claim(claim)),
      speaker: draft.speaker && pass.text(draft.speaker),
      thread: draft.thread && pass.text(draft.thread),
      ref: draft.ref && pass.text(draft.ref),
    }
    return { draft: clean, redacted: [...pass.kinds].sort() }
  }
}

/** The redaction of one draft, which notes the kinds that it meets. */
class Pass {
  readonly kinds = new Set<string>()
  readonly #detectors: readonly Detector[]

  constructor(detectors: readonly Detector[]) {
    this.#detectors = detectors
  }

  text(text: string, skipped?: Detector): string {
    const isJson = isJsonText(text)
    const plain = isJson ? withValuesApart(text) : blankColours(text)
    const findings = this.#detectors.flatMap((detect) =>
      detect === skipped ? [] : [...detect(plain)],
    )
    const clean = isJson
      ? redactJsonText(text, findings, (inner) => this.text(inner))
      : withMarks(text, merged(findings))
    for (const kind of new Set(findings.map((finding) => finding.kind)))
      if (clean !== text && clean.includes(markFor(kind))) this.kinds.add(kind)
    return clean.toWellFormed()
  }

  claim({ key, subject, value, when, unless, ...rest }: ClaimDraft): ClaimDraft {
    return {
      ...rest,
      key: this.text(key),
      subject: subject && this.text(subject),
      value: value === undefined ? undefined : this.#nested(key, value),
      when: when && this.fields(when),
      unless: unless && this.fields(unless),
    }
  }

  /** The shape stays: a secret turns into a string, which any place for a plain value can hold. */
  fields<Fields extends Record<string, Json>>(fields: Fields, within = ''): Fields {
    const entries = Object.entries(fields).map(([name, value]) => [
      this.text(name),
      this.#nested(kindNamed(name) || !kindNamed(within) ? name : within, value),
    ])
    return Object.fromEntries(entries)
  }

  /** A name such as `password` speaks for all that lies under it. */
  #nested(name: string, value: Json): Json {
    if (Array.isArray(value)) return value.map((item) => this.#nested(name, item))
    return typeof value === 'object' && value !== null
      ? this.fields(value, name)
      : this.#value(name, value)
  }

  #value(name: string, value: Scalar): Scalar {
    if (value === null || value === '' || typeof value === 'boolean') return value
    const written = String(value)
    const clean = this.text(written, isOrderNumber(name, written) ? cardNumbers : undefined)
    if (clean !== written) return clean
    const kind = kindNamed(name)
    const isCount = typeof value === 'number' && kind !== 'password'
    return kind && !isCount && !isReference(written) ? this.#mark(kind) : value
  }

  #mark(kind: string): string {
    this.kinds.add(kind)
    return markFor(kind)
  }
}
