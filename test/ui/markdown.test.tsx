// @vitest-environment happy-dom
import './node-name'
import { cleanup, fireEvent, render, screen } from '@testing-library/preact'
import fc from 'fast-check'
import { afterEach, expect, it, vi } from 'vitest'
import { mentionRanges } from '../../src/bots/mentions'
import { directionOf } from '../../src/ui/direction'
import { Markdown } from '../../src/ui/markdown'
import { blockHtml, sanitize } from '../../src/ui/markdown-html'
import { createStreamLexer } from '../../src/ui/markdown-stream'
import { lexMarkdown, MAX_MARKDOWN_LENGTH } from '../../src/ui/prose'

afterEach(cleanup)
const show = (text, props = {}) => render(<Markdown text={text} onLink={() => {}} {...props} />).container
const html = (blocks) => blocks.map((block) => blockHtml(block, new Set())).join('')

it.each([
  '<script>alert(1)</script>',
  '<div class="mu-notice"><button>Approve</button></div>',
  '<img src=x onerror=alert(1)>',
  '[x](javascript:alert(1))',
  '[x](file:///notes.txt)',
  '![x](data:image/png;base64,AAAA)',
])('shows %s as text', (text) => {
  const view = show(text)
  expect(view.textContent).toBe(text)
  expect(view.querySelectorAll('p *')).toHaveLength(0)
})

it.each([
  'handlers[0](event)',
  '2 * 3 * 4',
  '2*3*4',
  'a ** b ** c',
  'x**2 + y**2',
  'COUNT(*) and COUNT(*)',
  '*.js, *.ts',
  'src/**/*.ts and **/*.js',
  'f(*args, **kwargs)',
  '__init__.py',
  '[notes](./notes.md)',
  '[Note]: important',
  '[^2]: A note that nothing refers to',
  'snake_case_name',
  '~/a and ~/b',
])('leaves %s as it was written', (text) => expect(show(text).querySelector('p')?.innerHTML).toBe(text))

/** The tags alone, without a code block's frame. */
const outline = (text) =>
  html(lexMarkdown(text))
    .replace(/<div class="mu-md-bar">.*?<\/div>| [a-z]+="[^"]*"/g, '')
    .replace(/<\/?(div|pre|thead|tbody|tr|p)>/g, '')

it.each([
  ...['  ', '   ', '    ', '\t'].map((indent) => [
    `1. a\n${indent}- b\n2. c\n${indent}- d`,
    '<ol><li>a<ul><li>b</li></ul></li><li>c<ul><li>d</li></ul></li></ol>',
  ]),
  ...['  ', '   ', '    '].map((indent) => [
    `1. a\n${['```', 'if b:', '  c', '```'].map((line) => `${indent}${line}\n`).join('')}2. d`,
    '<ol><li>a<code>if b:\n  c</code></li><li>d</li></ol>',
  ]),
  ['1. a\n```\n1. b\n  - c\n\t- d\n```', '<ol><li>a</li></ol><code>1. b\n  - c\n\t- d</code>'],
  ['```npm test```\nnext', '<code>npm test</code><br>next'],
  ['|a|b|\n|-|-|\n|`x|y`|c<br>d|', '<table><th>a</th><th>b</th><td><code>x|y</code></td><td>c<br>d</td></table>'],
  ['a|b\n-|-\n1|2|3\n||5|', '<table><th>a</th><th>b</th><td>1</td><td>2|3</td><td></td><td>5</td></table>'],
  ['**注意：**这是**API**的', '<strong>注意：</strong>这是<strong>API</strong>的'],
  [
    '(**a**), **.env** and **b**/**c**',
    '(<strong>a</strong>), <strong>.env</strong> and <strong>b</strong>/<strong>c</strong>',
  ],
  ['*a*, **b *c* d**', '<em>a</em>, <strong>b <em>c</em> d</strong>'],
])('reads %j as it was meant', (text, tags) => expect(outline(text)).toBe(tags))

it('keeps line breaks, tasks, footnotes and bare addresses', () => {
  const view = show('a\nb https://example.com/x. c[^n]\n\n- [x] done\n\n[^n]: The note')
  expect(view.querySelectorAll('br')).toHaveLength(1)
  expect(view.querySelector('a')?.href).toBe('https://example.com/x')
  expect(view.textContent).toBe('ab https://example.com/x. c[^n]☑ done[^n]: The note')
})

it('has a last guard that strips what the renderer never writes', () => {
  expect(sanitize('<p onclick="x()" style="top:0">a<a href="javascript:x()">b</a></p>')).toBe('<p>a<a>b</a></p>')
})

it('hands links over instead of following them', () => {
  const onLink = vi.fn()
  show('[**docs**](https://example.com/?a=1&amp;b=2)', { onLink })
  expect(fireEvent.click(screen.getByText('docs'))).toBe(false)
  expect(onLink.mock.calls).toEqual([['https://example.com/?a=1&b=2']])
})

it('loads a picture only when asked, and names its real host', () => {
  const view = show('![a](https://example.org@example.com/a.png) ![b](https://example.net/b.png)')
  expect(view.querySelector('img')).toBeNull()
  fireEvent.click(screen.getByText(/example\.com$/))
  expect([...view.querySelectorAll('img')].map((image) => image.alt)).toEqual(['a'])
})

it('copies code exactly', async () => {
  show('```js\nconst a = "<b>&amp;" // 1\n```')
  fireEvent.click(screen.getByText('Copy'))
  await screen.findByText('Copied')
  expect(await navigator.clipboard.readText()).toBe('const a = "<b>&amp;" // 1')
})

it('decorates prose only', () => {
  const decorate = (prose) => mentionRanges(prose, [{ id: 'a', profile: 'ada' }])
  const view = show('a < **@ADA** `@ada` [@ada](https://example.com) @nobody', { decorate })
  expect([...view.querySelectorAll('.mu-mention')].map((mark) => mark.textContent)).toEqual(['@ADA'])
})

it('gives each block the direction of most of its words', () => {
  const view = show('@ada مرحبا كيف حالك اليوم\n\nשלום is how to say hello\n\n```\nمرحبا\n```')
  expect([...view.querySelectorAll('[dir]')].map((block) => block.getAttribute('dir'))).toEqual(['rtl', 'ltr', 'ltr'])
  expect(directionOf('@research-buddy שלום `npm run build`')).toBe('rtl')
})

it.each([
  `# a${' '.repeat(5000)}b`,
  '**a** '.repeat(MAX_MARKDOWN_LENGTH / 5),
  `${'a|'.repeat(500)}\n${'-|'.repeat(500)}\n${'a\n'.repeat(500)}`,
])('shows text past the limits whole and plain %#', (text) => {
  expect(show(text).querySelector('.mu-md-plain')?.textContent).toBe(text)
})

it.each([
  ['a **bo', 'a **bo**'],
  ['a **bold*', 'a **bold**'],
  ['a **', 'a '],
  ['a `x *y', 'a `x *y`'],
  ['2 * 3 snake_case', '2 * 3 snake_case'],
  ['see [docs](https://exa', 'see docs'],
  ['title\n-', 'title'],
  ['all *.js and COUNT(*) so', 'all *.js and COUNT(*) so'],
  ['```\n**a\n``', '```\n**a\n```'],
])('streams %j as %j', (partial, whole) => expect(html(createStreamLexer()(partial))).toBe(html(lexMarkdown(whole))))

it('leaves finished blocks alone while streaming, and at its end', () => {
  const reply = (text, streaming) => <Markdown text={text} streaming={streaming} onLink={() => {}} />
  const { container, rerender } = render(reply('one\n\ntw', true))
  const first = container.querySelector('p')
  rerender(reply('one\n\ntwo\n\nthree', true))
  rerender(reply('one\n\ntwo\n\nthree.', false))
  expect(container.querySelector('p')).toBe(first)
  expect(container.textContent).toBe('onetwothree.')
})

it('streams to the same result as reading the text at once', () => {
  const line = fc.constantFrom(
    '',
    '',
    'a **b**',
    '# h',
    '- a',
    '  b',
    '1. a',
    '2. b',
    '> q',
    '```',
    '|a|b|',
    '|-|-|',
    '---',
    '    c',
  )
  fc.assert(
    fc.property(fc.array(line, { maxLength: 30, size: 'max' }), (lines) => {
      const text = `${lines.join('\n')}\nend`
      const lex = createStreamLexer()
      for (let end = 0; end < text.length; end++) lex(text.slice(0, end))
      expect(html(lex(text))).toBe(html(lexMarkdown(text)))
    }),
    { seed: 1, numRuns: 150 },
  )
})
