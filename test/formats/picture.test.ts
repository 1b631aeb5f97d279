import { expect, it } from 'vitest'
import { PICTURE_FORMAT } from '../../src/bots/faces/bot-looks'
import { unstamp } from '../../src/storage/format'

it('opens version 1 of a cached picture', () => {
  const value = {
    version: '1798880400000 photo 1798880500000',
    stamp: '12738659 3 profiles/ada/assets/avatar.webp',
    picture: 'data:image/webp;base64,AAAA',
    pet: { slug: 'boba', picture: 'data:image/png;base64,AAAA' },
  }
  expect([PICTURE_FORMAT.name, unstamp(PICTURE_FORMAT, { format: 1, value })]).toEqual(['picture', value])
})
