import { signal } from '@preact/signals'
import type { FunctionComponent } from 'preact'
import { Emitter } from '../core/lifetime'
import type { Services } from '../host/services'
import type { MenuItem } from '../ui/overlays'
import { Activity } from './activity'
import type { Bot, BotId } from './bot'
import { BotChats } from './bot-chats'
import { Marks } from './marks'
import { type Group, Roster } from './roster'

export const PANE = 'bots'

/** What other features add to the Bots pane, which knows none of them. */
export interface PaneExtension {
  botMenu?(bot: Bot): MenuItem[]
  groupMenu?(group: Group): MenuItem[]
  /** Entries for the pane's own menu. */
  paneMenu?(): MenuItem[]
  /** Beside a bot's row. It may hold a button of its own. */
  BotMark?: FunctionComponent<{ bot: Bot }>
  /** In a group's header. */
  GroupActions?: FunctionComponent<{ group: Group }>
  /** A list of its own in the pane. `search` is the folded text of the search box. */
  Section?: FunctionComponent<{ search: string }>
  /** Shown while Hermes is the only bot. */
  Welcome?: FunctionComponent
}

/** The bots' models, for the pane and for the features that build on them. */
export class Bots {
  readonly roster: Roster
  readonly chats: BotChats
  readonly activity: Activity
  readonly marks: Marks
  readonly extensions = signal<readonly PaneExtension[]>([])
  /** Fires once a bot's profile has been deleted. */
  readonly deleted = new Emitter<BotId>()

  constructor(readonly services: Services) {
    const { lifetime, connections, desktop, database, clock } = services
    this.roster = lifetime.own(new Roster(connections, desktop.registry, database, clock))
    this.chats = new BotChats(this.roster, desktop, lifetime)
    this.activity = lifetime.own(new Activity(this.roster, desktop, clock, connections))
    this.marks = new Marks(services, this.roster, this.chats, this.activity)
    this.deleted.on((id) => {
      this.marks.forget(id)
      this.chats.mark(id)
    })
    this.roster.pollWhile(desktop.surfaces.paneVisible(PANE))
  }

  extend(extension: PaneExtension): void {
    this.extensions.value = [...this.extensions.peek(), extension]
  }
}
