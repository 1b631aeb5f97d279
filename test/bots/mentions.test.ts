import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { completeMention, findMentions, handleOf, mentionRanges } from '../../src/bots/mentions'

const bot = (profile, title?, more = {}) => ({ id: profile, profile, title, ...more })
const bots = [
  bot('ada', 'Research Buddy'),
  bot('bob'),
  bot('default', 'Maia'),
  bot('foo', 'Dr. Foo'),
  bot('olga', 'Ольга'),
  bot('el', 'Élodie'),
  bot('zh', '小助手'),
  bot('zh2', '小助手二号'),
  bot('ko', '한글'),
  bot('robot', '🤖'),
  bot('code_review', 'All'),
  bot('file', 'Bob'),
]

describe('findMentions', () => {
  it.each([
    ['@bob, then @ADA: go. @bob!', ['bob', 'ada']],
    ['@hermes', ['default']],
    ['@maia', ['default']],
    ['@research-buddy', ['ada']],
    ['@researchbuddy', ['ada']],
    ['@Research\u00a0Buddy look', ['ada']],
    ['@dr-foo', ['foo']],
    ['ask @Dr. Foo.', ['foo']],
    ['@ОЛЬГА привет', ['olga']],
    ['@Élodie'.normalize('NFD'), ['el']],
    ['@elodie', ['el']],
    ['@한글님'.normalize('NFD'), ['ko']],
    ['＠ａｄａ', ['ada']],
    ['请@ada你好', ['ada']],
    ['@小助手你好@小助手二号好', ['zh', 'zh2']],
    ['@🤖 hi', ['robot']],
    ['\u200f@\u200eada\u200f', ['ada']],
    ['**@ada** _@bob_ (@foo)', ['ada', 'bob', 'foo']],
    ['@ada’s plan', ['ada']],
    ['@ada/@bob@foo', ['ada', 'bob', 'foo']],
    ['@code\\_review', ['code_review']],
    ['> @ada\n\n- @bob\n\n|a|\n|-|\n|@foo|', ['ada', 'bob', 'foo']],
    ['<div>\n@ada\n</div>', ['ada']],
    ['@file: go', ['file']],
    ['@Research  Buddy, @Dr.\tFoo', ['ada', 'foo']],
    ['@code-review @codereview', ['code_review']],
    ['@小助手3点开会', ['zh']],
    ['@小助手10:30开会', ['zh']],
    ['و@ada ל@bob', ['ada', 'bob']],
    ['https://example.com/a，@ada 看', ['ada']],
    ['```x @ada``` @bob', ['bob']],
    ['```ls```\n@bob', ['bob']],
    ['here: ```\n@ada\n```\n@bob look', ['bob']],
    ['```\n@ada```\n@bob', ['bob']],
    ['```\n@ada\n``` @bob', ['bob']],
    ['```\na\n```\n```\n@ada\n```@bob', ['bob']],
    ['```py\ns.split("```")\n@ada\ns.split("```")\n```\n@bob', ['bob']],
    ['````md\n```\nx\n```\n@ada\n````\n@bob', ['bob']],
  ])('routes %j', (text, ids) => expect(findMentions(text, bots)).toMatchObject({ ids, unknown: [], ambiguous: [] }))

  it.each([
    '`@ada`',
    '```\n@ada',
    '[@ada](https://example.com)',
    'https://example.com/@ada',
    'example.com/@ada',
    'x@bob.com',
    '@ada@example',
    '张三@bob.com',
    'josé@bob',
    '@ada@bob.com',
    '@file:src/a.ts @url:`https://example.com` @diff',
    'install @types/node @5pm',
    'read @ada/notes.md and ~/@bob',
    'foo-@ada.com or anyone @bob.org',
    'محمد@ada',
  ])('finds nothing in %j', (text) => expect(findMentions(text, bots)).toMatchObject({ ids: [], unknown: [] }))

  it('reports each typo once, as typed', () => {
    const found = findMentions('@Adam @adam @ada-2 @ada_x @adá @小明 @小助手2', bots)
    expect(found).toMatchObject({ ids: [], unknown: ['Adam', 'ada-2', 'ada_x', 'adá', '小明', '小助手2'] })
  })

  it('keeps the room words, whatever the bots are called', () => {
    const rivals = [...bots, bot('user', 'Everyone')]
    expect(findMentions('@all @user', rivals)).toMatchObject({ ids: [], everyone: true, user: true })
    expect(findMentions('@Everyone', rivals)).toMatchObject({ ids: [], everyone: true, user: false })
    expect(findMentions(`@${handleOf(rivals.at(-1)!)}`, rivals).ids).toEqual(['user'])
    expect(findMentions('@mary', bots, 'Mary').user).toBe(true)
  })

  it('tells machines apart by handle, and asks when it cannot', () => {
    const two = ['home', 'studio'].map((id) => bot('default', 'Sam', { id, handle: `hermes-${id}` }))
    expect(findMentions('@hermes-studio', two).ids).toEqual(['studio'])
    const ambiguous = ['Sam', 'hermes'].map((name) => ({ name, ids: ['home', 'studio'] }))
    expect(findMentions('@Sam @hermes', two)).toMatchObject({ ids: [], unknown: [], ambiguous })
    expect(mentionRanges('@Sam', two)).toEqual([])
  })

  it('knows a message that is only mentions', () => {
    const bare = ['@ada', '**@ada**, @all?!', '@ada go', '@ada `x`', '@ada 👍', '?', '']
    expect(bare.filter((text) => findMentions(text, bots).bare)).toEqual(bare.slice(0, 2))
  })

  it('names only bots that there are, once each, whatever the text', () => {
    const pieces = [
      '@',
      '＠',
      'ada',
      'Dr.',
      '小助手',
      '2',
      ' ',
      '\n',
      '`',
      '```',
      '*',
      '_',
      '/',
      '.com',
      '[',
      '](',
      '\u0301',
      '\ud83d',
    ]
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 40 }), (text) => {
        const { ids } = findMentions(text, bots)
        expect(ids).toEqual([...new Set(ids)].filter((id) => bots.some((it) => it.id === id)))
        expect(findMentions(`@bob\n\n${text}`, bots).ids[0]).toBe('bob')
      }),
      { seed: 1, numRuns: 500 },
    )
  })

  it('still routes in text that is too long or deep for Markdown', () => {
    expect(findMentions(`${'@'.repeat(200_000)} @ada`, bots).ids).toEqual(['ada'])
    expect(findMentions(`${'> '.repeat(20_000)}@ada`, bots).ids).toEqual(['ada'])
  })
})

it('marks only the mentions that route', () => {
  expect(mentionRanges('é @ada @nobody', bots)).toEqual([{ start: 2, end: 6, className: 'mu-mention' }])
})

describe('completeMention', () => {
  const at = (text) => completeMention(text.replace('|', ''), text.indexOf('|'), bots)

  it('offers handles and titles', () => {
    expect(at('hi @ad| there')).toEqual({ start: 3, query: 'ad', matches: [{ id: 'ada', insert: '@ada' }] })
    expect(at('@mai|')?.matches).toEqual([{ id: 'default', insert: '@maia' }])
    expect(at('@Research B|')?.matches).toEqual([{ id: 'ada', insert: '@ada' }])
    expect(at('@bud|')?.matches).toEqual([{ id: 'ada', insert: '@ada' }])
    expect(at('@|')?.matches).toHaveLength(bots.length)
  })

  it.each(['x@a|', '`@a|`', '```\n@a|', '@ada |', '@ada go|', '@file:a|', 'a|'])('stays shut at %j', (text) =>
    expect(at(text)).toBeUndefined(),
  )

  it('offers every bot, with text that reaches that bot alone', () => {
    const profile = fc.oneof(fc.stringMatching(/^[ab][ab_-]{0,5}$/), fc.constantFrom('default', 'all', 'user'))
    const title = fc.oneof(profile, fc.string({ unit: 'grapheme', maxLength: 6 }), fc.string())
    const rosters = fc.uniqueArray(fc.tuple(profile, title), { selector: ([name]) => name })
    fc.assert(
      fc.property(rosters, fc.nat(), (pairs, pick) => {
        const roster = pairs.map(([name, label]) => bot(name, label))
        const all = completeMention('@', 1, roster)!.matches
        expect(all).toHaveLength(roster.length)
        const typed = `@${pairs[pick % pairs.length]?.[1] ?? ''}`
        for (const { id, insert } of [...all, ...(completeMention(typed, typed.length, roster)?.matches ?? [])])
          expect(findMentions(`so ${insert} `, roster)).toMatchObject({ ids: [id], unknown: [], everyone: false })
      }),
      { seed: 1, numRuns: 400 },
    )
  })
})
