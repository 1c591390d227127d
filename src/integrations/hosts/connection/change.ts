import { diffLines } from 'diff'
import { AsknownError, orRefusal } from '../../../model/errors.ts'
import { redactText } from '../../../model/secrets/redaction.ts'
import { ConfigFile } from '../config/config-file.ts'
import type { HostName } from '../hosts.ts'

/** A change to one file, as a function of its text. It runs once for the preview, and again when it is applied. */
export interface Edit {
  /** Undefined for `AGENTS.md`. */
  host?: HostName
  file: string
  rewrite(text: string): string
  /** Extracts our part of the text. Diffs show nothing else, since any other line may contain a secret. */
  excerpt(text: string): string
}

export interface FileChange {
  host?: HostName
  file: string
  /** Where the file leads, if it is a symbolic link. */
  target?: string
  action: 'create' | 'edit' | 'delete' | 'none'
  /** Our part of the file after the change. */
  config: string
  diff: string
  /** Why the file is left alone. */
  error?: string
}

export function preview(edit: Edit): FileChange {
  const result = orRefusal(() => decide(edit))
  return result instanceof AsknownError ? refused(edit, result) : result.change
}

/** Reads the file anew, since its host may have written it while the user was being asked. */
export async function apply(edit: Edit): Promise<FileChange> {
  try {
    const { file, text, change } = decide(edit)
    if (change.action === 'delete') file.remove()
    else if (change.action !== 'none') await file.save(text)
    return change
  } catch (error) {
    if (!(error instanceof AsknownError)) throw error
    return refused(edit, error)
  }
}

function decide(edit: Edit): { file: ConfigFile; text: string; change: FileChange } {
  const file = new ConfigFile(edit.file)
  const text = edit.rewrite(file.text)
  const shown = (whole: string): string => redactText(edit.excerpt(whole), [])
  const config = shown(text)
  const action = actionOn(file, text)
  const diff = action === 'none' ? '' : difference(shown(file.text), config)
  const change = { host: edit.host, file: edit.file, target: file.target, action, config, diff }
  return { file, text, change }
}

function actionOn(file: ConfigFile, text: string): FileChange['action'] {
  if (text === file.text) return 'none'
  if (!file.exists) return 'create'
  return ['', '{}'].includes(text.trim()) && file.mayBeOurs ? 'delete' : 'edit'
}

function difference(before: string, after: string): string {
  return diffLines(before && `${before}\n`, after && `${after}\n`)
    .map(({ added, removed, value }) => {
      const sign = added ? '+' : removed ? '-' : ' '
      return value.slice(0, -1).replace(/^/gm, `${sign} `)
    })
    .join('\n')
}

function refused({ host, file }: Edit, { message }: AsknownError): FileChange {
  return { host, file, action: 'none', config: '', diff: '', error: message }
}
