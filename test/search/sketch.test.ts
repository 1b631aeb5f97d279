import { expect, it } from 'vitest'
import { mayHold, sketchOf } from '../../src/search/sketch'

let seed = 7
const random = (below: number) => (seed = (seed * 48271) % 2147483647) % below
const LETTERS = [...'etaoinshrdlu   北京烤鸭😀\uffff']
const textOf = (length: number) => Array.from({ length }, () => LETTERS[random(LETTERS.length)]).join('')

it('never rules out a text that holds the words', () => {
  for (let round = 0; round < 2000; round++) {
    const text = textOf(1 + random(200))
    const words = [random(text.length), random(text.length)].map((at) => text.slice(at, at + 1 + random(8)))
    expect(mayHold(words)(sketchOf(text)), `${words} in ${text}`).toBe(true)
  }
})

it('rules out most texts that do not', () => {
  const sketches = Array.from({ length: 500 }, () => sketchOf(textOf(300)))
  for (const word of ['tq', 'tesx', '烤肉'])
    expect(sketches.filter(mayHold([word])).length).toBeLessThan(sketches.length / 2)
})
