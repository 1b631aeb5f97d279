import fc from 'fast-check'
import { expect, it } from 'vitest'
import { profileNameFor, profileNameProblem } from '../../src/bots/profile-name'

it.each([
  ['José Ñ', 'jose-n'],
  ['Café Résumé', 'cafe-resume'],
  ['Straße Søren Łukasz', 'strasse-soren-lukasz'],
  ['Ольга', 'olga'],
  ['Αθηνά', 'athina'],
  [' Ada’s  Ｂｏｔ! ', 'adas-bot'],
  ['小助手', 'bot'],
  ['小助手 2', 'bot-2'],
  ['007', '007'],
  ['🤖', 'bot'],
  ['ℹ️ Helper™', 'helper'],
  ['O´Neil', 'oneil'],
  ['Қайрат Ούρσουλα', 'qairat-oursoula'],
  ['Hermes', 'hermes-bot'],
  ['All', 'all-bot'],
  ['Chat', 'chat-bot'],
  ['COM1', 'com1-bot'],
])('names %j %s', (title, name) => expect(profileNameFor(title, [])).toBe(name))

it('counts past the names that are taken', () => expect(profileNameFor('🤖', ['Bot', 'bot-2'])).toBe('bot-3'))

it.each([
  ['', /Enter/],
  ['Ada', /lowercase/],
  ['ada\n', /lowercase/],
  ['-ada', /Start/],
  ['a'.repeat(65), /64/],
  ['ada', /exists/],
  ['user', /rooms/],
  ['cron', /Hermes/],
  ['nul', /Windows/],
])('says what is wrong with %j', (name, reason) => expect(profileNameProblem(name, ['ada'])).toMatch(reason))

it('gives any title a usable name, however often and in whichever Unicode form', () => {
  const titles = fc.oneof(fc.string({ unit: 'grapheme' }), fc.string({ minLength: 60, maxLength: 120 }))
  fc.assert(
    fc.property(titles, (title) => {
      const taken: string[] = []
      while (taken.length < 11) {
        const name = profileNameFor(title, taken)
        expect(name).toMatch(/^[a-z0-9][a-z0-9_-]{0,63}$/)
        expect(profileNameProblem(name, taken)).toBeUndefined()
        expect(profileNameFor(title.normalize('NFD'), taken)).toBe(name)
        taken.push(name)
      }
    }),
    { seed: 1 },
  )
})
