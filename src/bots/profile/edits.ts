import type { Avatar } from '../../avatars/avatar-editor'
import { sameData } from '../../core/data'
import { oneLine } from '../../core/text'
import { type Setup, SWITCHED, type Switched, unmet } from '../../gateway/setup'
import type { SetupChange } from '../../gateway/setup-change'
import type { Bot } from '../bot'
import { type BotChange, hasAvatar, namesOf } from './change-bot'
import { following, type Identity, loadable } from './persona'

/** What the user has touched in Edit Profile. */
export interface Edits extends Partial<Identity & Avatar>, Pick<SetupChange, Switched | 'model'> {
  soul?: string
}

export const identityOf = (bot: Bot): Identity => ({ ...namesOf(bot), description: bot.details.description })

/**
 * The parts in which the edits differ from what is stored. With `before`, the description and SOUL.md are also
 * reworded where they still speak of that identity. `setup` is absent if it could not be read.
 */
export function changeFor(bot: Bot, setup: Setup | undefined, edits: Edits, before?: Identity): BotChange {
  const stored = identityOf(bot)
  const names = { name: oneLine(edits.name ?? stored.name), title: oneLine(edits.title ?? stored.title) }
  const description =
    edits.description?.trim() ??
    (before
      ? following(stored.description, { ...before, description: '' }, { ...names, description: '' })
      : stored.description)
  const after = { ...names, description }
  const follow = (soul: string): string => (before ? following(soul, before, after) : soul)
  const { look, picture, pet, model, soul = setup?.soul } = edits
  const change: BotChange = {}

  if (!sameData(names, namesOf(bot))) change.names = names
  if (description !== stored.description) change.description = description
  if (look && !sameData(look, bot.look)) change.look = look
  if (picture || (picture === null && hasAvatar(bot))) change.picture = picture
  if (pet !== undefined && pet !== (bot.meta.own.pet ?? null)) change.pet = pet
  if (model && !sameData(model, setup?.model)) change.model = model
  if (soul !== undefined && soul !== setup?.soul) {
    change.soul = (current) => {
      if (current === setup?.soul) return loadable(follow(soul))
      throw new Error('It was changed elsewhere while this was open. Save again to replace it with yours.')
    }
  } else if (soul === undefined ? before && !sameData(before, after) : follow(soul) !== soul)
    change.soul = (current) => loadable(follow(current))
  for (const part of SWITCHED) {
    const wanted = edits[part] ?? {}
    const differing = unmet(setup?.[part] ?? [], wanted)
    if (differing.length) change[part] = Object.fromEntries(differing.map((name) => [name, Boolean(wanted[name])]))
  }
  return change
}
