import { describe, expect, it } from 'vitest'
import { claimsIn } from '../../src/model/extraction/builtin/statements.ts'

const read = (text) => claimsIn({ text, speaker: 'user', observedAt: '2026-06-15T12:00:00Z' }, [])

const spelled = ({ op, key, value, validFrom }) =>
  `${op === 'end' ? 'end ' : ''}${key}=${value}${validFrom ? ` from ${validFrom.slice(0, 10)}` : ''}`

describe('the built-in extractor', () => {
  it.each([
    ['I live in Lyon now', 'home.city=Lyon'],
    ['i live in lyon now!!', 'home.city=lyon'],
    ['I LIVE IN LYON', 'home.city=LYON'],
    [
      'I’ve lived in São Paulo, Brazil since 2019.',
      'home.city=São Paulo from 2019-01-01',
      'home.country=Brazil from 2019-01-01',
    ],
    ['Any good bakeries?\r\nI live in Newcastle upon Tyne', 'home.city=Newcastle upon Tyne'],
    ['We moved from Ghent to Texas two weeks ago', 'home.region=Texas from 2026-06-01'],
    ['Last March I moved to the Netherlands', 'home.country=Netherlands from 2026-03-01'],
    ['I no longer live in Lyon', 'end home.city=Lyon'],
    ["Hi, I'm Ada and I work for the BBC", 'name=Ada', 'work.employer=BBC'],
    ['My name is Ingrid van der Molen.', 'name=Ingrid van der Molen'],
    ["I'm a Data Analyst at Tarn & Vale", 'work.employer=Tarn & Vale', 'work.role=data analyst'],
    ["I've been working at Acme for five years", 'work.employer=Acme from 2021-01-01'],
    [
      'I left Acme last month',
      'end work.employer=Acme from 2026-05-01',
      'end home.city=Acme from 2026-05-01',
    ],
    [
      'I quit my job and joined Marks and Spencer',
      'end work.employer=undefined',
      'work.employer=Marks and Spencer',
    ],
    ['I live in Trinidad and Tobago', 'home.country=Trinidad and Tobago'],
    ['I live in Atlanta, Georgia', 'home.city=Atlanta'],
    ['I love fish and chips', 'likes=fish and chips'],
    [
      'I love tea, chess and Korean food but hate jogging',
      'likes=tea',
      'likes=chess',
      'likes=Korean food',
      'dislikes=jogging',
    ],
    ["I don't like olives, what else goes in?", 'dislikes=olives'],
    ["I don't like jazz anymore", 'end likes=jazz'],
    [
      "I don't live in Sydney. My brother lives in Perth but I live in Adelaide",
      'home.city=Adelaide',
    ],
  ])('takes the bare values and dates of %j', async (text, ...expected) => {
    const claims = await read(text)
    expect(claims.map(spelled)).toEqual(expected)
    for (const { quote, inferred } of claims)
      expect([text.includes(quote), inferred]).toEqual([true, false])
  })

  it.each([
    'Do I live in Lyon?',
    'I work at Acme?',
    'I live in Lyon, right?',
    'If I get the job, I live in Lyon',
    "Suppose I'm a dentist. I live in Lyon.",
    "I don't live in Lyon",
    "I'm not a doctor",
    'I used to live in Lyon',
    "I'm moving to Lyon next month",
    'My sister lives in Lyon',
    'She said, "I live in Lyon"',
    'Translate: I live in Lyon',
    '```\nI live in Lyon\n```',
    '> I live in Lyon',
    'I live in Lyon. Just kidding.',
    'I live in fear of Mondays',
    'I moved to Linux',
    'I work at night',
    "I'm Hungarian",
    "I'm a bit tired",
    'Call me Later',
    'I moved to Marketing',
    'I like your second option',
    "I'd like tea",
  ])('takes nothing from %j', async (text) => {
    expect(await read(text)).toEqual([])
  })

  it.each([
    'Guess who I am! I live in Paris.',
    "So it's 1994, I'm living in Prague",
    'I work for NASA... would be nice to say',
    'I joined Toastmasters last month',
    'Another fee. I adore fees.',
  ])('leaves %j to a reviewer, for the words around it', async (text) => {
    expect(await read(text)).toMatchObject([{ inferred: true }])
  })
})
