import { signal } from '@preact/signals'
import * as v from 'valibot'
import { messageOf } from '../core/errors'
import { freshRuns } from '../core/queue'
import { plural } from '../core/text'
import type { TurnFile } from '../gateway/turn/types'
import { Records } from '../storage/records'
import { MAX_FILES } from './attachments'
import { isMessage, StyleSchema } from './engine/entries'
import type { Draft, Room } from './room'

export const MAX_FILE_MB = 10
export const FILE_LIMITS = `up to ${plural(MAX_FILES, 'file')} of ${MAX_FILE_MB} MB each`

/** `quote` is the place of the quoted message in the log. */
const TextSchema = v.object({ text: v.string(), style: v.optional(StyleSchema), quote: v.optional(v.number()) })
const FilesSchema = v.array(v.object({ name: v.string(), mime: v.string(), base64: v.string() }))

/** Files are kept apart, so that a keystroke does not write them again. */
function storesOf({ services: { database } }: Room) {
  return {
    texts: new Records(database, { name: 'room draft', version: 1, schema: TextSchema }),
    files: new Records(database, { name: 'room draft files', version: 1, schema: FilesSchema }),
  }
}

const unsavedKey = ({ id }: Room): string => `muster.unsaved-draft.${id}`

export function eraseDraft(room: Room): Promise<unknown> {
  sessionStorage.removeItem(unsavedKey(room))
  return Promise.all(Object.values(storesOf(room)).map((records) => records.delete(room.id)))
}

/** What the user is writing in one room. It outlives the tab and the window. */
export class RoomDraft {
  readonly current = signal<Draft & { files: TurnFile[] }>({ text: '', files: [] })
  /** Why the draft would not survive a reload. */
  readonly problem = signal<string | undefined>(undefined)
  readonly loaded: Promise<void>
  private readonly stores
  private savedFiles = this.current.peek().files

  constructor(private readonly room: Room) {
    this.stores = storesOf(room)
    this.loaded = this.load().catch(this.fail('read'))
  }

  change(change: Partial<Draft>): void {
    this.current.value = { ...this.current.peek(), ...change }
    this.keep().catch(this.fail('saved'))
  }

  /** Takes out only what was sent: a failure keeps it all, and what was added meanwhile stays. */
  async send(): Promise<void> {
    const sent = this.current.peek()
    await this.room.send(sent)
    const { text, files } = this.current.peek()
    this.change({
      text: text.startsWith(sent.text) ? text.slice(sent.text.length) : text,
      files: files.filter((file) => !sent.files.includes(file)),
      style: undefined,
      quote: undefined,
      steer: undefined,
    })
  }

  /** A reload cuts off a write to the database, so until that is done the window's own storage has the text. */
  private async keep(): Promise<void> {
    const draft = this.current.peek()
    sessionStorage.setItem(unsavedKey(this.room), draft.text)
    await this.save()
    if (draft.text === this.current.peek().text) sessionStorage.removeItem(unsavedKey(this.room))
  }

  private readonly save = freshRuns(async () => {
    await this.loaded
    const { text, style, quote, files } = this.current.peek()
    await this.stores.texts.put(this.room.id, { text, style, quote: quote?.seq })
    if (files !== this.savedFiles) await this.stores.files.put(this.room.id, files)
    this.savedFiles = files
    this.problem.value = undefined
  })

  private async load(): Promise<void> {
    const { id, log } = this.room
    const unsaved = sessionStorage.getItem(unsavedKey(this.room))
    if (unsaved) this.current.value = { text: unsaved, files: [] }
    const [stored, files = []] = await Promise.all([this.stores.texts.get(id), this.stores.files.get(id)])
    if (!stored) return
    const quoted = stored.quote ? await log.journal.read(stored.quote - 1, stored.quote) : []
    const typed = this.current.peek()
    this.current.value = {
      style: stored.style,
      quote: quoted.find(isMessage),
      ...typed,
      text: (unsaved === null ? stored.text : '') + typed.text,
      files: [...files, ...typed.files],
    }
  }

  private fail(what: string): (error: unknown) => void {
    return (error) => void (this.problem.value = `Your draft could not be ${what}: ${messageOf(error)}`)
  }
}
