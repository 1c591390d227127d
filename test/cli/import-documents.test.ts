import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { strToU8, zipSync } from 'fflate'
import { describe, expect, it } from 'vitest'
import { pdfOf } from '../../bench/pdf.ts'
import { importFiles } from '../../src/index.ts'
import { commandLine } from '../support/cli.ts'
import { docxOf, word } from '../support/documents.ts'
import { repository } from '../support/repository.ts'
import { failure, openStore, texts } from '../support/store.ts'

async function shelf() {
  const { store, owner } = await openStore()
  const folder = commandLine().folder('files')
  const memory = owner()
  const put = (name, content) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
    return join(folder, name)
  }
  const items = async () =>
    (await memory.list({ standings: ['current'], limit: 1000 })).items.reverse()
  const bring = (name, content, options?) => importFiles(store, put(name, content), options)
  const read = async (name, content) => {
    expect(await bring(name, content)).toMatchObject({ problems: [], toReview: 0 })
    return (await items()).map(({ text }) => text)
  }
  return { store, owner, memory, folder, put, items, bring, read }
}

describe('a folder', () => {
  it('is read less what git ignores, and again only for its changes', async () => {
    const { store, folder, put, items } = await shelf()
    put('.gitignore', 'drafts/\n')
    put('drafts/a.md', 'A draft')
    put('.obsidian/b.md', 'A setting')
    const [edited, moved, gone] = [
      'We fire at cone six',
      'Clay comes from Devon',
      'Aprons are optional',
    ].map((text, at) => put(`n/${at}.md`, text))
    put('more.jsonl', '{"text": "Open on Sundays"}')
    const picture = put('logo.png', Buffer.alloc(500, 1))
    expect(await importFiles(store, folder)).toMatchObject({
      files: 4,
      stored: 4,
      skipped: [picture],
      format: 'several',
    })
    expect(await importFiles(store, folder)).toMatchObject({
      stored: 0,
      duplicates: 4,
      withdrawn: 0,
    })

    writeFileSync(edited, 'We fire at cone ten')
    renameSync(moved, join(folder, 'n/9.md'))
    rmSync(gone)
    expect(await importFiles(store, folder)).toMatchObject({ replaced: 1 })
    expect((await items()).map(({ text, metadata }) => [text, metadata.file])).toEqual([
      ['Open on Sundays', undefined],
      ['We fire at cone ten', '0.md'],
      ['Clay comes from Devon', '9.md'],
    ])
  })

  it('names a file that fails, keeps what that had given, and takes the others', async () => {
    const { store, folder, put, items } = await shelf()
    put('a.html', '<p>Kilns are hot</p>')
    put('b.md', 'Old words')
    await importFiles(store, folder)
    const broken = put('a.html', Buffer.alloc(500, 1))
    put('b.md', 'Something else')
    expect(await importFiles(store, folder)).toMatchObject({
      problems: [{ file: broken, message: expect.stringContaining('binary') }],
      spared: 1,
    })
    expect((await items()).map(({ text }) => text)).toEqual(['Kilns are hot', 'Something else'])
  })

  it('is one of several paths and globs on the command line', () => {
    const repo = repository({
      'docs/a.md': 'One',
      'docs/b.txt': 'Two',
      'x/c.md': 'Three',
      'x/d.md': 'Four',
      'e.md': 'Five',
      '.gitignore': 'd.md',
    })
    expect(repo.run(['import', 'docs', 'x/*.md', 'e.md', 'docs/a.md']).stdout).toContain(
      '4 memories from 4 files',
    )
    expect(texts(repo.json(['list', '--ref', 'x/c.md']))).toEqual(['Three'])
    rmSync(join(repo.root, 'docs/a.md'))
    expect(repo.json(['import', 'docs'])).toMatchObject({ withdrawn: 1, duplicates: 1 })
    expect(repo.run(['import', 'nothing/*.md']).stderr).toContain('No file matches')
    expect(repo.run(['import', 'docs', '--ref', 'a']).stderr).toContain('one file')
  })
})

describe('a PDF', () => {
  const COLUMNS = [
    [320, 100, 'parcel is on its way to the depot.'],
    [50, 112, 'the label first, and then we print it'],
    [320, 130, 'Refunds take five working days and'],
    [50, 100, 'When an order comes in we make'],
    [320, 142, 'go back to the card that was used.'],
    [50, 124, 'and tell the customer that the pre-'],
    [50, 136, 'paid sticker is on the box and the'],
    [50, 60, 'Shipping and Refunds at the Pottery Shop', 18],
    [300, 760, '1'],
  ]
  const TABLE = [
    [50, 100, 'Mug'],
    [200, 100, '4.50'],
    [50, 112, 'Bowl'],
    [200, 112, '7.00'],
  ]

  it('takes the wide gaps of justified text for spaces, and a raised number for a power', async () => {
    const page = [
      [50, 100, 'about'],
      [90, 100, 'about'],
      [130, 100, 'about'],
      [170, 100, '10'],
      [181.2, 96, '6', 7],
    ]
    expect(await (await shelf()).read('a.pdf', pdfOf([page]))).toEqual(['about about about 10^6'])
  })

  it('is read in the order of its columns, and cited by page', async () => {
    const { read, memory, bring } = await shelf()
    expect(
      (await read('manual.pdf', pdfOf([COLUMNS, TABLE]))).map((text) => text.split('\n')),
    ).toEqual(
      [
        [
          'When an order comes in we make the label first, and then we print it and tell the customer that the prepaid sticker is on the box and the parcel is on its way to the depot.',
        ],
        ['Refunds take five working days and go back to the card that was used.'],
        ['Mug | 4.50', 'Bowl | 7.00'],
      ].map((lines) => ['Shipping and Refunds at the Pottery Shop', ...lines]),
    )
    expect((await memory.recall('bowl')).text).toContain('from "manual.pdf" page 2')
    await bring('manual.pdf', pdfOf([COLUMNS, [], TABLE]))
    expect((await memory.recall('bowl')).items.map(({ metadata }) => metadata.page)).toEqual([3])
  })
})

it("reads a Word file's headings, paragraphs, lists and tables, and no hidden text", async () => {
  const { read } = await shelf()
  const file = docxOf(
    word.heading('Kiln', 1),
    word.text('Let it cool.', '', word.run('A hidden remark', '<w:vanish/>')),
    word.heading('Firing', 2),
    word.step('Load'),
    word.step('Close'),
    word.table(['Cone', 'Heat', 'Use'], ['6', '1222', ''], ['10', '1285', '']),
  )
  expect(await read('kiln.docx', file)).toEqual([
    'Kiln\nLet it cool.',
    'Kiln > Firing\n1. Load\n2. Close',
    'Kiln > Firing\nCone: 6\nHeat: 1222',
    'Kiln > Firing\nCone: 10\nHeat: 1285',
  ])
})

it('reads of a page what a reader sees', async () => {
  const { read } = await shelf()
  const page = `<!DOCTYPE html><html><head><title>Help</title><script>track('no')</script>
    <style>.aside, #x > b { display: none } a::before { color: transparent } @media print { p { display: none } } .broken {</style>
    <body><nav>no</nav><!-- no --><p>Fish &amp; <b>chips</b><br>daily<span class=aside>no</span>
    <p hidden>no<p style="Font-Size: 0">no<p class=aside style="display: block">Shown</p>
    <details><summary>Jersey?</summary><p>Never.</details>
    <ol start=3><li>Wrap<ul><li>twice</ul><li>Post</ol>
    <table><tr><th>Zone<th>Size<th>Cost<tr><td rowspan=2>A<td>S<td>1<tr><td>L<td>2</table>`
  expect(await read('saved', page)).toEqual(
    [
      'Fish & chips\ndaily',
      'Shown',
      'Jersey?\nNever.',
      '3. Wrap\n- twice\n4. Post',
      'Zone: A\nSize: S\nCost: 1',
      'Zone: A\nSize: L\nCost: 2',
    ].map((text) => `Help\n${text}`),
  )
})

it.each([
  ['<p>10<sup>6</sup> for <del>20</del>15', ['10^6 for ~~20~~15']],
  ['<table><tr><td>Owner<td>Maria<tr><td>Budget<td>50</table>', ['Owner | Maria\nBudget | 50']],
  [
    '<table><tr><th rowspan=2>Plan<th colspan=2>Price<tr><th>Month<th>Year<tr><td>Pro<td>1<td>9</table>',
    ['Plan: Pro\nPrice Month: 1\nPrice Year: 9'],
  ],
  [
    '<button aria-controls=a>Pause?</button><div id=a hidden>Yes.</div><p hidden>no',
    ['Pause?\nYes.'],
  ],
  [
    '<style>.h{display:none}@media (min-width:9px){.w{display:block}}</style><p class="h w">Wide',
    ['Wide'],
  ],
])('reads %s for what it means', async (page, expected) => {
  expect(await (await shelf()).read('a.html', page)).toEqual(expected)
})

describe('a CSV file', () => {
  const ROWS = ['Item: Mug, blue\nPrice: 4,50\nStock: 3', 'Item: Bowl\nStock: 0']
  it.each([
    ['commas', 'Item,Price,Stock\n"Mug, blue","4,50",3\nBowl,,0', ''],
    [
      'semicolons and a mark',
      '\uFEFFItem;Price;Stock\r\nMug, blue;4,50;3\r\n;;\r\nBowl;;0\r\n',
      '',
    ],
    ['tabs', 'Item\tPrice\tStock\rMug, blue\t4,50\t3\rBowl\t\t0', ''],
    ['a named separator', 'sep=|\nItem|Price|Stock\nMug, blue|4,50|3\nBowl||0', ''],
    ['a title', 'Prices, May\n\nItem;Price;Stock\nMug, blue;4,50;3\nBowl;;0', 'Prices, May\n'],
    ['a padded title', 'Prices,,\nItem,Price,Stock\n"Mug, blue","4,50",3\nBowl,,0', 'Prices\n'],
  ])('with %s gives a row each', async (_, file, title) => {
    expect(await (await shelf()).read('a.csv', file)).toEqual(ROWS.map((row) => title + row))
  })

  it('with one column keeps its commas', async () => {
    expect(await (await shelf()).read('a.csv', 'Rule\nBe kind, always\nShip')).toEqual([
      'Rule: Be kind, always',
      'Rule: Ship',
    ])
  })

  it('names a row that does not fit its columns', async () => {
    const { problems, stored } = await (await shelf()).bring('a.csv', 'a,b\n1,2\n1,2,3\n4,5\n"6,7')
    expect([stored, problems.map(({ line }) => line)]).toEqual([2, [3, 5]])
  })
})

describe('a note', () => {
  it.each([
    ['a.md', '**Do you deliver to Jersey?**\n\nNo.', ['Do you deliver to Jersey?\nNo.']],
    [
      'a.txt',
      'Do you deliver?\n\nYes.\n\nWe close at five.',
      ['Do you deliver?\nYes.', 'We close at five.'],
    ],
    [
      'a.md',
      'To fire:\n\n1. Load\n1. Close\n\n```\nkiln on\n```\n\nThen wait.\n\n3. Open',
      ['To fire:\n1. Load\n2. Close\n```\nkiln on\n```\nThen wait.\n3. Open'],
    ],
    ['a.txt', '1. Load\n\n2. Close\n\n1. Mix', ['1. Load\n2. Close', '1. Mix']],
    ['a.md', '---\nThe kiln must cool.\n---\n\nSweep up.', ['The kiln must cool.\nSweep up.']],
    ['Glaze Supplier.md', 'Delivers on Mondays.', ['Glaze Supplier\nDelivers on Mondays.']],
    ['Ann.md', '---\naliases: [Annie]\nphone: 555 0100\n---\n', ['Ann / Annie\nphone: 555 0100']],
    ['Ann.md', '---\ntags: [a]\n---\n', ['Ann\ntags: a']],
  ])('%s with %j keeps together what belongs together', async (name, content, expected) => {
    expect(await (await shelf()).read(name, content)).toEqual(expected)
  })

  it('has the date and standing of each decision in a log', async () => {
    const { bring, memory } = await shelf()
    const log = [
      '# Decisions\n## Use Heroku\nStatus: Superseded by Fly\nDate: 2018-01-02\n\nWe host on Heroku.',
      '## Use Fly\n| Status | Date |\n|---|---|\n| Accepted | 2022-03-04 |\n\nWe host on Fly.',
      '## Use FTP\n### Status\nRejected (5 April 2016)\n### Decision\nWe upload by FTP.',
    ]
    await bring('a.md', log.join('\n'))
    const { items } = await memory.list()
    expect(
      items.map(({ kind, standing, observedAt }) => [kind, standing, observedAt.slice(0, 10)]),
    ).toEqual([
      ['decision', 'superseded', '2016-04-05'],
      ['decision', 'current', '2022-03-04'],
      ['decision', 'superseded', '2018-01-02'],
    ])
  })

  it('is found by its name, with its own date and tags', async () => {
    const { bring, memory } = await shelf()
    await bring(
      'kiln.md',
      '---\ncreated: 4 March 2019\ntags:\n  - "#studio"\n---\nNeeds a new element.',
    )
    const { items, text } = await memory.recall('kiln')
    expect(items).toMatchObject([{ observedAt: '2019-03-04T00:00:00.000Z', tags: ['studio'] }])
    expect(text).toContain('from "kiln.md"')
  })

  it('contradicts neither itself nor by its headings, but may contradict another note', async () => {
    const { read, memory } = await shelf()
    await read(
      'a.md',
      '# Parcel Tracker\n## Label Printing\n- Use the thermal printer\n- The timeout is 30 seconds\n## Route Planning\n- Avoid toll roads\n- The timeout is 60 seconds',
    )
    await read('b.md', '# Kiln\nThe timeout is 90 seconds')
    expect((await memory.remember('The timeout is 45 seconds')).conflicts).not.toEqual([])
  })
})

describe('instructions for a host', () => {
  it('bring the files that they include, but none from outside', () => {
    const repo = repository({
      'CLAUDE.md': '@AGENTS.md\n@../secret.md',
      'AGENTS.md': 'Use tabs\n\n@CLAUDE.md',
    })
    repo.write('../secret.md', 'A secret')
    expect(repo.run(['import', 'CLAUDE.md'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('outside'),
    })
    expect(repo.json(['list']).items).toMatchObject([{ text: 'Use tabs', ref: 'AGENTS.md' }])
  })

  it('are anchored where their globs say', () => {
    const rule = (globs) =>
      `---\ndescription:\nglobs: ${globs}\nalwaysApply: false\n---\nName each export.`
    const repo = repository({
      '.cursor/rules/a.mdc': rule('*.{ts,tsx}, lib/**'),
      'src/a.ts': '',
      'a.py': '',
    })
    repo.json(['import', '.cursor/rules'])
    const shownAt = (path) => {
      const event = {
        hook_event_name: 'PostToolUse',
        cwd: repo.root,
        tool_input: { file_path: join(repo.root, path) },
      }
      return repo.run(['hook'], { input: JSON.stringify(event) }).stdout.includes('Name each')
    }
    expect([shownAt('src/a.ts'), shownAt('a.py')]).toEqual([true, false])
    repo.write('.cursor/rules/a.mdc', rule('*.py'))
    repo.json(['import', '.cursor/rules'])
    expect([shownAt('src/a.ts'), shownAt('a.py')]).toEqual([false, true])
  })
})

it.each([
  ['scan.pdf', () => pdfOf([[]]), 'no text'],
  [
    'locked.pdf',
    () =>
      pdfOf(
        [[]],
        `/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <${'11'.repeat(32)}> /U <${'22'.repeat(32)}> >>`,
      ),
    'encrypted',
  ],
  ['cut.pdf', () => pdfOf([[]]).subarray(0, 30), 'damaged'],
  ['locked.docx', () => Buffer.from(`d0cf11e0a1b11ae1${'00'.repeat(100)}`, 'hex'), 'encrypted'],
  ['sheet.xlsx', () => zipSync({ 'xl/workbook.xml': strToU8('<a/>') }), 'not read'],
  ['data.md', () => Buffer.alloc(100, 1), 'binary'],
  ['wide.txt', () => Buffer.from('\uFEFFHello', 'utf16le'), 'UTF-16'],
  ['app.html', () => '<script>draw()</script>', 'no text'],
])('refuses %s by name', async (name, content, cause) => {
  const { bring, items } = await shelf()
  expect(await failure(bring(name, content()), 'INVALID_INPUT')).toMatch(
    new RegExp(`${name}: .*${cause}`),
  )
  expect(await items()).toEqual([])
})

it.each([
  ['a.pdf', () => pdfOf([Buffer.alloc(2 ** 25 + 1, ' ')])],
  ['a.docx', () => docxOf(' '.repeat(2 ** 24))],
  ['a.zip', () => zipSync({ 'conversations.json': Buffer.alloc(2 ** 26 + 1, ' ') })],
  ['a.html', () => '<div>'.repeat(600)],
])('refuses %s, which is small and unpacks past a limit', async (name, content) => {
  await failure((await shelf()).bring(name, content()), 'TOO_LARGE')
})

it.each([{ user: 'ada' }, {}])('lets no document crowd out a memory of %j', async (scope) => {
  const { bring, owner } = await shelf()
  const own = owner(scope)
  await own.remember(
    'She once said that the neighbour at number nine will take in any delivery for her',
  )
  await bring(
    'a.csv',
    `Delivery zone,Delivery days\n${Array.from({ length: 80 }, (_, at) => `Zone${at},${at}`).join('\n')}`,
  )
  const { items } = await own.recall('delivery days', { limit: 3, tokens: 250 })
  expect(items.map(({ kind }) => kind).slice(0, 2)).toEqual(['document', 'note'])
})
