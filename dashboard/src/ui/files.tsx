import { stringify } from 'csv-stringify/browser/esm/sync'
import type { ReactNode } from 'react'
import { itemsOf } from '../../../src/model/page.ts'
import type { PageReader } from '../api/calls.ts'
import { Action } from './action.tsx'
import { counted } from './format.ts'

const MOST_ROWS = 10_000

/** A spreadsheet may skip white space before it looks for a formula. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/

export function download(name: string, type: string, content: string): void {
  const href = URL.createObjectURL(new Blob([content], { type }))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  URL.revokeObjectURL(href)
}

export function downloadJson(name: string, value: unknown): void {
  download(name, 'application/json', `${JSON.stringify(value, null, 2)}\n`)
}

interface CsvExportProps<T> {
  name: string
  read: PageReader<T>
  toRow(item: T): Record<string, string | number | null | undefined>
}

export function CsvExport<T>({ name, read, toRow }: CsvExportProps<T>): ReactNode {
  return (
    <Action
      label="Export CSV"
      run={async (memory) => {
        const rows: object[] = []
        for await (const item of itemsOf(({ cursor }) => read(memory, cursor)))
          if (rows.push(toRow(item)) > MOST_ROWS) break
        download(`${name}.csv`, 'text/csv', toCsv(rows.slice(0, MOST_ROWS)))
        return rows.length > MOST_ROWS
          ? `Exported the newest ${counted(MOST_ROWS, 'row')}. Narrow the filters for the rest.`
          : `Exported ${counted(rows.length, 'row')}.`
      }}
    />
  )
}

function toCsv(rows: object[]): string {
  return stringify(rows, {
    header: true,
    bom: true,
    quoted_string: true,
    record_delimiter: 'windows',
    cast: { string: (text) => (FORMULA.test(text) ? `'${text}` : text) },
  })
}
