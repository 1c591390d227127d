import { hash } from 'node:crypto'
import type { Handle } from '../../core/handle/handle.ts'
import type { ListOptions } from '../../core/read/list.ts'
import { LIMITS } from '../../model/limits.ts'
import { itemsOf } from '../../model/page.ts'
import { type Scope, scopeKey } from '../../model/scope.ts'
import type { Item } from '../../model/standing/item.ts'
import { normalForm } from '../../model/text/normal-form.ts'

/** What an import needs of a handle. */
export interface ImportTarget extends Pick<Handle, 'list' | 'rememberEach'> {
  retract(...request: Parameters<Handle['retract']>): Promise<unknown>
  relate(...request: Parameters<Handle['relate']>): Promise<unknown>
}

/** The memories of exactly one scope, newest first. */
export async function* memoriesIn(
  target: ImportTarget,
  scope: Scope,
  filter: ListOptions = {},
): AsyncGenerator<Item> {
  const all = itemsOf((page) => target.list({ ...filter, ...page, limit: LIMITS.pageItems }))
  for await (const item of all) if (scopeKey(item.scope) === scopeKey(scope)) yield item
}

/** A hash of a text and its place that ignores Unicode form and white space. */
export function likenessOf(text: string, place: string | undefined): string {
  const plain = normalForm(text.toWellFormed().replaceAll('\0', '\uFFFD'), 'NFC')
  return hash('sha256', `${place}\n${plain.replace(/\s+/g, ' ').trim()}`, 'base64url')
}
