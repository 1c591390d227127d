import type { Item, Kind, ListOptions, Origin, Standing } from 'asknown'
import { Plus, Search } from 'lucide-react'
import type { ReactNode } from 'react'
import { KINDS } from '../../../../src/model/memory/memory.ts'
import { ORIGINS } from '../../../../src/model/origin.ts'
import { STANDINGS } from '../../../../src/model/standing/standing.ts'
import { type Params, useParams, useViewpoint } from '../../api/address.ts'
import { useMayChange, usePages } from '../../api/calls.ts'
import { MemoryList } from '../../memory/row.tsx'
import { Opener } from '../../ui/dialog.tsx'
import { Typed } from '../../ui/fields.tsx'
import { CsvExport } from '../../ui/files.tsx'
import { type Filter, Filters, isFiltered } from '../../ui/filters.tsx'
import { Screen } from '../../ui/layout.tsx'
import { Empty, Paged } from '../../ui/states.tsx'
import { AddDialog } from './add.tsx'
import { MOST_RESULTS, Results, useSearch } from './results.tsx'

const PAGE = 50

const SEARCH_FILTERS: Filter[] = [
  { name: 'kind', label: 'Kind', options: KINDS },
  { name: 'origin', label: 'Origin', options: ORIGINS },
  { name: 'actor', label: 'Author' },
  { name: 'tag', label: 'Tag' },
  { name: 'since', label: 'Said since', type: 'date' },
  { name: 'until', label: 'Said before', type: 'date' },
]

const LIST_FILTERS: Filter[] = [
  { name: 'standing', label: 'Standing', options: STANDINGS.filter((one) => one !== 'erased') },
  ...SEARCH_FILTERS,
  { name: 'wider', label: 'From wider scopes', options: ['left out'], none: 'Listed' },
]

export function Memories(): ReactNode {
  const [params, setParams] = useParams()
  const { q: query, standing } = params
  const options = { ...filterOf(params), ...useViewpoint().moment }
  const search = useSearch()
  const listing = {
    ...options,
    withinScope: params.wider !== undefined,
    standings: standing ? [standing as Standing] : [],
  }
  const mayAdd = useMayChange('write')
  const actions = (
    <>
      <CsvExport<Item>
        name="memories"
        read={
          query
            ? (memory) => search(memory, query, options, MOST_RESULTS)
            : (memory, cursor) => memory.list({ ...listing, cursor, limit: 1000 })
        }
        toRow={toRow}
      />
      {mayAdd && (
        <Opener
          className="primary"
          label={
            <>
              <Plus /> Add a memory
            </>
          }
        >
          {(close) => <AddDialog close={close} />}
        </Opener>
      )}
    </>
  )
  return (
    <Screen title="Memories" actions={actions}>
      <search>
        <form
          className="search"
          onSubmit={(event) => {
            event.preventDefault()
            setParams({ q: new Typed(event.currentTarget).text('q') })
          }}
        >
          <Search />
          <input
            key={query}
            type="search"
            name="q"
            dir="auto"
            aria-label="Search"
            placeholder="Ask as an agent would, and press Enter"
            defaultValue={query}
            onChange={({ currentTarget }) => currentTarget.value || setParams({ q: undefined })}
          />
        </form>
        <Filters filters={query ? SEARCH_FILTERS : LIST_FILTERS} />
      </search>
      {query ? <Results query={query} options={options} /> : <Listing options={listing} />}
    </Screen>
  )
}

function Listing({ options }: { options: ListOptions }): ReactNode {
  const [params] = useParams()
  const { isPresent } = useViewpoint()
  const pages = usePages(['list', options], (memory, cursor) =>
    memory.list({ ...options, cursor, limit: PAGE }),
  )
  const empty =
    isFiltered(params, LIST_FILTERS) || !isPresent ? (
      <Empty title="No memory matches">Try fewer filters, or another time.</Empty>
    ) : (
      <Empty title="Nothing is remembered here yet">
        Connect an agent with <code>asknown connect</code>, bring old notes in with{' '}
        <code>asknown import</code>, or look around a made-up store with <code>asknown demo</code>.
        What an access rule or a restriction withholds is not listed.
      </Empty>
    )
  return (
    <section className="card" aria-label="Newest first">
      <Paged pages={pages} empty={empty}>
        {(items) => <MemoryList memories={items} />}
      </Paged>
    </section>
  )
}

/** The server judges the values, and names one that is wrong. */
function filterOf({ kind, origin, actor, tag, since, until }: Params): ListOptions {
  const tags = tag ? [tag.replace(/^#/, '')] : []
  return { kinds: kind ? [kind as Kind] : [], origin: origin as Origin, actor, tags, since, until }
}

function toRow(item: Item): Record<string, string | undefined> {
  const { id, text, kind, standing, actor, origin, observedAt, recordedAt, scope, tags } = item
  const { user, project } = scope
  return {
    id,
    text,
    kind,
    standing,
    actor,
    origin,
    user,
    project,
    tags: tags.join(' '),
    observedAt,
    recordedAt,
  }
}
