import { expect, it } from 'vitest'
import { plainPreview } from '../../src/bots/preview'

it.each([
  ['**Done.** See `a_b.ts` and [the docs](https://example.com/x).', 'Done. See a_b.ts and the docs.'],
  ['# Plan\n\n## First\n*do* ~~not~~ _wait_', 'Plan First do not wait'],
  ['> - quoted **use `x` now**', 'quoted use x now'],
  ['```python\nprint(1)\n```', 'print(1)'],
  ['It is **cut in the mid...', 'It is cut in the mid...'],
  ['See [cut](https://exam...', 'See cut'],
  ['![A cat](cat.png) --- code\\_review', 'A cat code_review'],
  ['Message from 🤖 ada (@ada): **ship** it', 'Ada L: ship it'],
  ['Message from 🤖 Old Bob (@bob): hi', 'Old Bob: hi'],
])('%j reads as %j', (text, plain) => {
  expect(plainPreview(text, (handle) => (handle === 'ada' ? 'Ada L' : undefined))).toBe(plain)
})

it.each(['2 * 3 * 4 = 2**3 * 3', 'snake_case_name and _private', 'C# fixes #12', 'rm *.ts', '<b>-5</b>', '你好'])(
  'leaves %j as it is',
  (text) => expect(plainPreview(text)).toBe(text),
)

it.each(['@bob look --- Attached Context --- [hand-off', '@bob look --- Attached Co...'])(
  'leaves the note out of %j',
  (text) => expect(plainPreview(text)).toBe('@bob look'),
)
