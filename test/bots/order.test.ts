import { expect, it } from 'vitest'
import { placeBetween } from '../../src/bots/order'

it('always finds a place between two others', () => {
  const places = ['1#local', '2ada#lab', '2ada#local', '2ada-2#local', '2zed#büro']
  let seed = 7
  for (let move = 0; move < 600; move++) {
    seed = (seed * 48271) % 2147483647
    const at = [0, places.length, 2, seed % places.length][move % 4]
    places.splice(at, 0, placeBetween(places[at - 1], places[at]))
  }
  expect(places).toEqual([...new Set(places)].sort())
  expect(Math.max(...places.map((place) => place.length))).toBeLessThan(50)
})
