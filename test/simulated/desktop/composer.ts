import { Atom } from './atom'
import type { SimulatedDesktop } from './desktop'

export interface Draft {
  text: string
  attachments?: unknown[]
}

export interface Completion {
  insert: string
  display?: string
  meta?: string
}

/** Desktop's own message box. */
export class Composer {
  readonly text = new Atom('')

  constructor(private readonly desktop: SimulatedDesktop) {}

  /** Gives the draft as the middleware left it, or null if one cancelled it; the text then stays in the box. */
  async send(text = this.text.get(), attachments?: unknown[]): Promise<Draft | null> {
    const { contributions, chat, errors } = this.desktop
    this.text.set(text)
    let draft: Draft | null = { text, attachments }
    for (const { data } of contributions.inArea('composer.middleware')) {
      try {
        draft = await data.handler(draft)
      } catch (error) {
        errors.push(error)
      }
      if (draft === null) return null
    }
    this.text.set('')
    const { line, profile } = chat.view.get()
    if (/^\/(new|reset)\s*$/.test(draft.text)) chat.startDraft(line, profile)
    else await chat.submit(draft.text)
    return draft
  }

  /** What typing `@query` offers: plugins' rows, then one for each profile. */
  completions(query: string): Completion[] {
    const { contributions, sockets } = this.desktop
    const contributed = contributions.inArea('composer.atCompletions').flatMap(({ data }) => data.provide(query))
    const profiles = [...sockets.connection(sockets.front.connectionId).hermes.profiles.keys()]
    const own = profiles.filter((name) => name.startsWith(query.toLowerCase()))
    return [...contributed, ...own.map((name) => ({ insert: `@${name}`, meta: 'agent profile' }))]
  }
}
