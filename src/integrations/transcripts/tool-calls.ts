import type { Deed, TodoChange } from '../../model/coding/step.ts'
import { isObject } from '../../model/json.ts'

/** The tools with which each host's agent changes a file. */
export const EDITS =
  /^(?:(?:Multi|Notebook)?Edit|Write|apply_patch|patch|write_file|replace|create_file|(?:multi_)?replace_string_in_file|insert_edit_into_file)$/i

const PATH_FIELDS = ['file_path', 'filePath', 'notebook_path', 'absolute_path', 'path']

/** How a patch names a file. */
const PATCHED = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm

const CLOSED = /^(?:completed|done|cancelled|deleted)$/

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined
}

export function fieldsOf(value: unknown): Readonly<Record<string, unknown>> {
  return isObject(value) ? value : {}
}

export function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : []
}

/** The files that a tool's input names, in a field or in a patch. */
export function filesNamedIn(input: unknown): string[] {
  const fields = fieldsOf(input)
  const patch = [input, fields.command, fields.input, fields.patchText]
    .flatMap((one) => textOf(one) ?? [])
    .join('\n')
  return [
    ...PATH_FIELDS.flatMap((name) => textOf(fields[name]) ?? []),
    ...listOf(fields.replacements).flatMap(filesNamedIn),
    ...[...patch.matchAll(PATCHED)].map(([, path = '']) => path.trim()),
  ]
}

/** What a tool call did, if it edited files or changed the to-do list. */
export function deedsOfCall(name: unknown, input: unknown): Deed[] {
  const tool = textOf(name) ?? ''
  const fields = fieldsOf(input)
  if (EDITS.test(tool)) return [{ edited: filesNamedIn(input) }]
  if (tool === 'TaskCreate' || tool === 'TaskUpdate')
    return [{ todos: [{ ...todoOf(fields), id: textOf(fields.taskId) }], isWholeList: false }]
  const list = /todo|^update_plan$/i.test(tool) && (fields.todos ?? fields.plan ?? fields.todoList)
  return Array.isArray(list) ? [{ todos: list.map(fieldsOf).map(todoOf), isWholeList: true }] : []
}

function todoOf({
  content,
  step,
  subject,
  title,
  description,
  status,
}: ReturnType<typeof fieldsOf>): TodoChange {
  return {
    text: textOf(content ?? step ?? subject ?? title ?? description),
    isOpen: !CLOSED.test(textOf(status) ?? ''),
  }
}
