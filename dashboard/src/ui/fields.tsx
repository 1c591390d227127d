import type { ComponentProps, ReactNode } from 'react'
import { buildScope, type LocalScope, type ScopeField } from '../../../src/model/scope.ts'
import { parseIso } from '../../../src/model/time.ts'
import { capitalised, timeToType } from './format.ts'

/** What was typed into a form. */
export class Typed {
  readonly #data: FormData

  constructor(form: HTMLFormElement) {
    this.#data = new FormData(form)
  }

  /** As it was typed. */
  raw(name: string): string {
    return String(this.#data.get(name) ?? '')
  }

  text<Value extends string = string>(name: string): Value | undefined {
    return (this.raw(name).trim() as Value) || undefined
  }

  /** Of a field with commas, or of all the ticked boxes of that name. */
  list<Value extends string = string>(name: string): Value[] | undefined {
    const parts = this.#data.getAll(name).flatMap((value) => String(value).split(','))
    const values = parts.map((part) => part.trim()).filter(Boolean)
    return values.length > 0 ? (values as Value[]) : undefined
  }

  /** Of a field with commas. A tag is shown after a `#`, which is no part of it. */
  tags(name: string): string[] | undefined {
    return this.list(name)?.map((tag) => tag.replace(/^#(?=.)/, ''))
  }

  has(name: string): boolean {
    return this.#data.has(name)
  }

  scope(): LocalScope {
    return buildScope((field) => this.text(field))
  }
}

interface Labelled {
  label: string
  hint?: string
}

function Label({ label, hint, children }: Labelled & { children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is its child
    <label className="field">
      <span>{label}</span>
      {children}
      {hint && <small>{hint}</small>}
    </label>
  )
}

export function Field({ label, hint, ...input }: Labelled & ComponentProps<'input'>): ReactNode {
  return (
    <Label label={label} hint={hint}>
      <input dir="auto" autoComplete="off" {...input} />
    </Label>
  )
}

const TIME_EXPECTED = 'Give a date, as 2026-03-01, with or without a time, as 14:30.'

/** A browser's own field for times refuses a date alone. */
export function TimeField({
  time,
  ...field
}: Labelled & ComponentProps<'input'> & { time?: string | undefined }): ReactNode {
  const check = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    const typed = input.value.trim()
    input.setCustomValidity(typed === '' || parseIso(typed) !== undefined ? '' : TIME_EXPECTED)
  }
  return (
    <Field
      placeholder="yyyy-mm-dd [hh:mm]"
      defaultValue={timeToType(time)}
      onInput={check}
      {...field}
    />
  )
}

export function TextArea({
  label,
  hint,
  ...area
}: Labelled & ComponentProps<'textarea'>): ReactNode {
  return (
    <Label label={label} hint={hint}>
      <textarea dir="auto" rows={4} {...area} />
    </Label>
  )
}

interface SelectProps extends Labelled, ComponentProps<'select'> {
  options: readonly string[]
  /** The name of the choice that sets nothing, if there is one. */
  none?: string
}

export function Select({ label, hint, options, none, ...select }: SelectProps): ReactNode {
  return (
    <Label label={label} hint={hint}>
      <select {...select}>
        {none && <option value="">{none}</option>}
        {options.map((option) => (
          <option key={option} value={option}>
            {option.includes('.') ? option : capitalised(option)}
          </option>
        ))}
      </select>
    </Label>
  )
}

export function Choice({ label, hint, ...input }: Labelled & ComponentProps<'input'>): ReactNode {
  return (
    <label className="choice">
      <input type="checkbox" {...input} />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  )
}

interface ScopeFieldsProps {
  fields: readonly ScopeField[]
  scope?: LocalScope
  /** What an empty field means. */
  none: string
}

export function ScopeFields({ fields, scope = {}, none }: ScopeFieldsProps): ReactNode {
  return (
    <div className="fields">
      {fields.map((field) => (
        <Field
          key={field}
          label={capitalised(field)}
          name={field}
          list={`known-${field}s`}
          defaultValue={scope[field]}
          placeholder={none}
        />
      ))}
    </div>
  )
}
