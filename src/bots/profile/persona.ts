/** Hermes drops a whole SOUL.md that holds one of these, and they come with emoji, Persian and pasted text. */
export const loadable = (soul: string): string => soul.replace(/[\u200b-\u200d\u202a-\u202e\u2060-\u2069\ufeff]/g, '')

/** The SOUL.md of a bot for which none was written. */
export function soulOf(name: string, title: string, description: string): string {
  const role = title ? `, the team's ${title}` : ''
  const lasting =
    'You are one of a team of agents that work for the same person. Your memory and your chats are your own, and they last.'
  return `${[`# ${name}`, `You are ${name}${role}.`, description, lasting].filter(Boolean).join('\n\n')}\n`
}

/** Scripts that put no spaces between words are left out, so that a name is found in their running text. */
const WORD = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{M}\d_-]`

/** Replaces whole words and phrases, all at once, so that one replacement is never the start of another. */
export function reworded(text: string, changes: readonly (readonly [before: string, after: string])[]): string {
  const after = new Map(
    changes.flatMap(([old, next]) =>
      [old, loadable(old)].filter((it) => it && next).map((it) => [it.normalize(), next]),
    ),
  )
  if (!after.size) return text
  const phrases = [...after.keys()]
    .sort((a, b) => b.length - a.length)
    .flatMap((phrase) => [phrase, phrase.normalize('NFD')])
    .map((phrase) => phrase.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&'))
  const pattern = new RegExp(`(?<!${WORD})(?:${phrases.join('|')})(?!${WORD})`, 'gu')
  return text.replace(pattern, (found) => after.get(found.normalize()) ?? found)
}

export interface Identity {
  name: string
  title: string
  description: string
}

/** A SOUL.md or a description, made to agree with a bot's new name, title and description. */
export function following(text: string, before: Identity, after: Identity): string {
  const whole = ({ name, title, description }: Identity): string => soulOf(name, title, description).trim()
  const fields = (['name', 'title', 'description'] as const).map((field) => [before[field], after[field]] as const)
  return reworded(text, [...fields, [whole(before), whole(after)]])
}
