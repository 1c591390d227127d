import * as z from 'zod'
import { isWholeTenant, isWithin, type LocalScope } from '../scope.ts'

/** How many of the memories that the caller could read are not in an export. */
export const leftOut = z.object({
  /** The scope's own private memories. */
  private: z.int(),
  /** Memories of wider scopes, such as global notes, and memories that a rule shares from other scopes. */
  outside: z.int(),
})
export type LeftOut = z.output<typeof leftOut>

/** Which memories an export includes: those within a scope, with or without the private ones. */
export interface ExportExtent {
  scope: LocalScope
  private: boolean
}

/** An export of a narrower scope is likely to be passed on, so by default it excludes private memories. */
export function extentOf(scope: LocalScope, includePrivate = isWholeTenant(scope)): ExportExtent {
  return { scope, private: includePrivate }
}

export function isWhole(extent: ExportExtent): boolean {
  return extent.private && isWholeTenant(extent.scope)
}

/** Undefined for a memory that the export includes. */
export function whyLeftOut(
  extent: ExportExtent,
  memory: { scope: LocalScope; private: boolean },
): keyof LeftOut | undefined {
  if (!isWithin(memory.scope, extent.scope)) return 'outside'
  return memory.private && !extent.private ? 'private' : undefined
}
