import { unique } from '../collections.ts'
import type { ClaimDraft } from '../facts/claim.ts'
import type { Json, Scalar } from '../json.ts'
import type { Draft } from '../memory/memory-input.ts'
import { blankColours } from '../text/colours.ts'
import { isJsonText } from '../text/json-text.ts'
import { assignments, kindNamed } from './assignments.ts'
import { cardDetails, cardNumbers, ibans, isOrderNumber } from './bank-numbers.ts'
import { credentials } from './credentials.ts'
import { redactJsonText, withValuesApart } from './in-json.ts'
import { kindLabelled, labelled, namesPassword } from './labelled.ts'
import { isReference } from './look.ts'
import type { SecretMatch } from './match.ts'
import { type Detector, markFor, matching, merged, withMarks } from './match.ts'
import { compilePattern, type SecretPattern } from './pattern.ts'
import { vendorTokens } from './vendor-tokens.ts'

/** A set of secret detectors, for text and for named fields. */
interface Checks {
  /** The most specific first: if several findings start at the same offset, the first sets the kind. */
  detectors: readonly Detector[]
  /** The kind of secret for everything nested under a field with this name. */
  kindUnder(name: string): string | undefined
  /** The kind of a value that is a secret only under this name. */
  kindOf(name: string, value: string): string | undefined
}

/** Version 0.1 stored hashes of texts as redacted by these checks, so they must never change. */
const FIRST: Checks = {
  detectors: [vendorTokens, ...credentials, ibans, cardNumbers, assignments],
  kindUnder: kindNamed,
  kindOf: () => undefined,
}

const CURRENT: Checks = {
  detectors: [...FIRST.detectors, cardDetails, labelled],
  kindUnder: (name) => kindNamed(name) ?? (namesPassword(name) ? 'password' : undefined),
  kindOf: kindLabelled,
}

export interface Redacted {
  draft: Draft
  /** The kinds of secret that were taken out, in alphabetical order. */
  redacted: string[]
}

function withPatterns(checks: Checks, patterns: readonly SecretPattern[]): Checks {
  const custom = patterns.map((pattern) => matching(pattern.kind, compilePattern(pattern)))
  return { ...checks, detectors: [...custom, ...checks.detectors] }
}

export function redactText(text: string, patterns: readonly SecretPattern[]): string {
  return new Pass(withPatterns(CURRENT, patterns)).text(text)
}

/** Makes a function that replaces the secrets in every field of a draft that is stored as given. */
export function redactor(patterns: readonly SecretPattern[]): (draft: Draft) => Redacted {
  const checks = withPatterns(CURRENT, patterns)
  return (draft) => new Pass(checks).draft(draft)
}

/**
 * Every form in which a store may contain a text: as it is redacted now, which comes first, and unredacted or partly
 * redacted, from before a pattern or a built-in check was added.
 */
export function storedForms(text: string, patterns: readonly SecretPattern[]): string[] {
  const clean = redactText(text, patterns)
  if (clean === text) return [text]
  return unique([
    clean,
    text,
    ...earlierChecks(patterns).map((checks) => new Pass(checks).text(text)),
  ])
}

/** Like `storedForms`, for a draft that contains secrets. The currently redacted form is not included. */
export function earlierDrafts(draft: Draft, patterns: readonly SecretPattern[]): Draft[] {
  return [draft, ...earlierChecks(patterns).map((checks) => new Pass(checks).draft(draft).draft)]
}

function earlierChecks(patterns: readonly SecretPattern[]): Checks[] {
  return patterns.length === 0 ? [FIRST] : [FIRST, withPatterns(FIRST, patterns), CURRENT]
}

/** The redaction of one draft. It collects the kinds of secret that it finds. */
class Pass {
  readonly kinds = new Set<string>()
  readonly #checks: Checks

  constructor(checks: Checks) {
    this.#checks = checks
  }

  draft(draft: Draft): Redacted {
    const clean: Draft = {
      ...draft,
      text: this.text(draft.text),
      tags: unique(draft.tags.map((tag) => this.text(tag))),
      anchors: draft.anchors.map((anchor) => this.text(anchor)),
      metadata: this.fields(draft.metadata),
      claims: draft.claims.map((claim) => this.claim(claim)),
    }
    for (const name of ['speaker', 'thread', 'ref'] as const) {
      const given = draft[name]
      if (given) clean[name] = this.text(given)
    }
    return { draft: clean, redacted: [...this.kinds].sort() }
  }

  text(text: string, skipped: readonly Detector[] = []): string {
    const isJson = isJsonText(text)
    const plain = isJson ? withValuesApart(text) : blankColours(text)
    const findings: SecretMatch[] = []
    for (const detect of this.#checks.detectors)
      if (!skipped.includes(detect)) for (const finding of detect(plain)) findings.push(finding)
    if (findings.length === 0 && !isJson) return text.toWellFormed()
    const clean = isJson
      ? redactJsonText(
          text,
          findings,
          (inner) => this.text(inner),
          (name, value) => this.#markOf(name, value),
        )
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

  /** The object's structure is kept: a secret becomes a string, which is valid wherever a scalar is. */
  fields<Fields extends Record<string, Json>>(fields: Fields, within = ''): Fields {
    const { kindUnder } = this.#checks
    const entries = Object.entries(fields).map(([name, value]) => [
      this.text(name),
      this.#nested(kindUnder(name) || !kindUnder(within) ? name : within, value),
    ])
    return Object.fromEntries(entries)
  }

  /** A name such as `password` applies to everything nested under it. */
  #nested(name: string, value: Json): Json {
    if (Array.isArray(value)) return value.map((item) => this.#nested(name, item))
    return typeof value === 'object' && value !== null
      ? this.fields(value, name)
      : this.#value(name, value)
  }

  #value(name: string, value: Scalar): Scalar {
    if (value === null || value === '' || typeof value === 'boolean') return value
    const written = String(value)
    const clean = this.text(written, isOrderNumber(name, written) ? [cardNumbers, cardDetails] : [])
    if (clean !== written) return clean
    const kind = this.#checks.kindUnder(name)
    const isCount = typeof value === 'number' && kind !== 'password'
    return kind && !isCount && !isReference(written)
      ? this.#mark(kind)
      : (this.#markOf(name, written) ?? value)
  }

  #markOf(name: string, value: string): string | undefined {
    const kind = this.#checks.kindOf(name, value)
    return kind && this.#mark(kind)
  }

  #mark(kind: string): string {
    this.kinds.add(kind)
    return markFor(kind)
  }
}
