import { type Dispose, Emitter } from '../core/lifetime'
import type { PluginContext } from './sdk'

/** Just before Bot Mode's middleware, which has no order. */
const EARLY = -1
/** After every other plugin's middleware, any of which may still cancel the message. */
const LAST = 1000
/** Bot Mode takes an `@` with this after it for no mention. It is gone again before the message leaves. */
const MASK = '\u2063\u2063'
const COMMAND = /^\s*\/[^\s/]*(\s|$)/

/** Once a prompt is stored, Desktop shows only what comes before this line. */
export const HIDDEN_FROM_HERE = '\n\n--- Attached Context ---\n'
const LONG_MESSAGE = 2000

export interface Attachment {
  id?: string
  kind: string
  label: string
  /** Such as `@url:…`. */
  refText?: string
  path?: string
  /** Data URLs of a picture, whole and scaled down. Desktop often leaves out the first. */
  previewUrl?: string
  thumbnailUrl?: string
}

export interface Draft {
  text: string
  attachments?: (Attachment | undefined)[]
}

export interface Suggestion {
  insert: string
  meta: string
}

/** Runs as the message leaves, and gives a note for the model that reads it. With none, it stays in the box. */
export type Claim = () => Promise<string | undefined>

/**
 * The bubble of a message that has just left shows all its text, hidden part or not. Of a picture with no file it shows
 * nothing, yet that picture's `refText` leads the prompt. So the note goes there, behind a copy of the message.
 *
 * The message itself always follows as text, so that it arrives whatever a later Desktop makes of the picture. Where
 * saying it twice would cost much, the note simply follows it, and shows in the bubble until the chat is next loaded.
 */
function withNote({ text, attachments = [] }: Draft, note: string): Draft {
  const noted = text.trim() + HIDDEN_FROM_HERE + note
  if (text.length > LONG_MESSAGE || /@(file|folder|url|git):/.test(text)) return { text: noted }
  const carrier = {
    id: 'muster-note',
    kind: 'image',
    label: text.trim(),
    refText: `${noted} The same message follows.`,
  }
  return { text, attachments: [...attachments, carrier] }
}

/** Desktop's own message box. */
export class Composer {
  private readonly sent = new Emitter<string>()
  /** Hears each message as it leaves for the chat in front. Slash commands are not messages. */
  readonly onSent = this.sent.on
  private claim: Claim | undefined

  constructor(private readonly context: PluginContext) {
    const handler = async (draft: Draft): Promise<Draft | null> => {
      const { claim } = this
      const text = claim ? draft.text.replaceAll(`@${MASK}`, '@') : draft.text
      this.claim = undefined
      const note = await claim?.()
      if (claim && !note) return null
      if (text.trim() && !COMMAND.test(text)) this.sent.emit(text)
      return note ? { ...draft, ...withNote({ ...draft, text }, note) } : draft
    }
    context.register({ id: 'sent', area: 'composer.middleware', order: LAST, data: { handler } })
  }

  /** Offers each message as typed. Bot Mode sees no mention in one that is claimed, and so does not deliver it too. */
  claimMentions(offer: (draft: Draft) => Claim | undefined): void {
    const handler = (draft: Draft): Draft => {
      this.claim = COMMAND.test(draft.text) ? undefined : offer(draft)
      return this.claim ? { ...draft, text: draft.text.replace(/(?<!\S)@(?![\w-]+:\S)/g, `@${MASK}`) } : draft
    }
    this.context.register({ id: 'mentions', area: 'composer.middleware', order: EARLY, data: { handler } })
  }

  /** `query` is what follows the `@`. */
  suggest(provide: (query: string) => Suggestion[]): void {
    this.context.register({ id: 'suggestions', area: 'composer.atCompletions', data: { provide } })
  }

  /** The SDK does not tell what is in the box. Use this only to get ready: a later Desktop may never fire it. */
  onTyped(listener: (text: string) => void): Dispose {
    const hear = ({ target }: Event): void => {
      const box = (target as Element).closest?.('[data-slot=composer-rich-input]')
      if (box) listener(box.textContent ?? '')
    }
    // Desktop handles a paste, and the choice of a suggestion, without an input event.
    const types = ['input', 'keyup']
    for (const type of types) addEventListener(type, hear, true)
    return () => {
      for (const type of types) removeEventListener(type, hear, true)
    }
  }
}
