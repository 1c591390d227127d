import { crc32 } from 'node:zlib'
import { Tokenizer } from '@huggingface/tokenizers'
import { MOST_TOKENS, type TokenizedText } from '../transformer/network.ts'

// Building a tokenizer's tables takes longer than a hook has: over a second for a multilingual
// one. So they are kept in buckets of one line each, and only the lines that a text needs are parsed.

const TABLES = ['tokens_to_ids', 'bpe_ranks'] as const
const BUCKETS = 4096

type Entry = [key: string, value: number]
type Tables = Partial<Record<(typeof TABLES)[number], Pick<Map<string, number>, 'get' | 'has'>>>

export interface TokenizerFiles {
  definition: { model: { type: string; vocab: Record<string, number>; unk_token?: string } }
  config: object
}

/** Splits a tokenizer into its lookup tables and the rest. Only WordPiece and BPE tokenizers are split. */
export function splitTokenizer({
  definition,
  config,
}: TokenizerFiles): TokenizerFiles & { tables: string } {
  const { type, vocab, unk_token: unknown } = definition.model
  if (type !== 'WordPiece' && type !== 'BPE') return { definition, config, tables: '' }
  const { model } = new Tokenizer(definition, config)
  const tables = TABLES.flatMap((table) => {
    const buckets = Array.from({ length: BUCKETS }, (): Entry[] => [])
    for (const entry of model[table] ?? []) buckets[bucketOf(entry[0])]?.push(entry)
    return buckets.map((bucket) => JSON.stringify(bucket))
  })
  const rest = { vocab: unknown ? { [unknown]: vocab[unknown] ?? 0 } : {}, merges: [] }
  return {
    definition: { ...definition, model: { ...definition.model, ...rest } },
    config,
    tables: tables.join('\n'),
  }
}

export function joinTokenizer(
  { definition, config }: TokenizerFiles,
  tables: Buffer,
): (text: string, pair?: string) => TokenizedText {
  const tokenizer = new Tokenizer(definition, config)
  const lines = tables.length > 0 ? linesOf(tables) : []
  for (const [at, table] of lines.length > 0 ? TABLES.entries() : [])
    (tokenizer.model as Tables)[table] = tableOf(lines.slice(at * BUCKETS, (at + 1) * BUCKETS))
  return (text, pair) => {
    const encoded = tokenizer.encode(text, { text_pair: pair, return_token_type_ids: true })
    return { ids: clipped(encoded.ids), types: clipped(encoded.token_type_ids ?? []) }
  }
}

function bucketOf(key: string): number {
  return crc32(key) % BUCKETS
}

/** Latin-1 keeps each byte as it is, and is quick. */
function linesOf(file: Buffer): string[] {
  return file.toString('latin1').split('\n')
}

function tableOf(lines: readonly string[]): Tables['bpe_ranks'] {
  const parsed: Map<string, number>[] = []
  const get = (key: string): number | undefined => {
    const at = bucketOf(key)
    parsed[at] ??= new Map(JSON.parse(Buffer.from(lines[at] ?? '', 'latin1').toString()))
    return parsed[at].get(key)
  }
  return { get, has: (key) => get(key) !== undefined }
}

/** Truncates to `MOST_TOKENS`, keeping the final end-of-text token. */
function clipped(tokens: number[]): number[] {
  return tokens.toSpliced(MOST_TOKENS - 1, Math.max(0, tokens.length - MOST_TOKENS))
}
