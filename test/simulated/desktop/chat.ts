import type { Params } from '../gateway/wire'
import { Atom } from './atom'
import type { TaggedEvent } from './connection'
import type { Line } from './sockets'

export interface ChatMessage {
  role: string
  text: string
  streaming?: boolean
}

export interface ChatView {
  line: Line
  profile: string
  /** Both ids are null on a blank draft. */
  storedId: string | null
  liveId: string | null
  messages: ChatMessage[]
  awaitingResponse: boolean
  usage: Params | null
}

const blank = (line: Line, profile: string): ChatView => ({
  line,
  profile,
  storedId: null,
  liveId: null,
  messages: [],
  awaitingResponse: false,
  usage: null,
})

const toMessage = (row: Params): ChatMessage => ({ role: row.role, text: row.text ?? row.content ?? row.name ?? '' })

/** The conversation in front. */
export class Chat {
  readonly view: Atom<ChatView>
  /** The stored ids of the chats that the user has had open. */
  readonly seen = new Set<string>()
  private epoch = 0

  constructor(line: Line) {
    this.view = new Atom(blank(line, line.profile))
  }

  startDraft(line: Line, profile: string) {
    this.epoch++
    this.view.set(blank(line, profile))
  }

  /** Resumes a stored session, which takes its stream. One that cannot be resumed leaves a blank draft. */
  async open(line: Line, profile: string, storedId: string): Promise<boolean> {
    const epoch = ++this.epoch
    if (this.view.get().storedId !== storedId) this.view.set({ ...blank(line, profile), storedId })
    try {
      const session = await line.client.request('session.resume', { session_id: storedId, profile })
      if (epoch !== this.epoch) return false
      const messages = session.messages.map(toMessage)
      if (session.inflight?.streaming) {
        messages.push({ role: 'assistant', text: session.inflight.assistant, streaming: true })
      }
      this.seen.add(storedId)
      this.update({ line, liveId: session.session_id, messages })
      return true
    } catch {
      if (epoch === this.epoch) this.startDraft(line, profile)
      return false
    }
  }

  async submit(text: string) {
    const { line, profile } = this.view.get()
    const { epoch } = this
    let { liveId } = this.view.get()
    this.add({ role: 'user', text })
    this.update({ awaitingResponse: true })
    if (!liveId) {
      const created = await line.client.request('session.create', { profile })
      liveId = created.session_id
      this.seen.add(created.stored_session_id)
      if (epoch === this.epoch) this.update({ liveId, storedId: created.stored_session_id })
    }
    await line.client.request('prompt.submit', { session_id: liveId, profile, text })
  }

  /** After its socket came back: nothing arrives until the session is resumed. */
  async reattach() {
    const { line, profile, storedId } = this.view.get()
    if (storedId) await this.open(line, profile, storedId)
  }

  hear({ type, session_id, payload }: TaggedEvent) {
    const { liveId, messages } = this.view.get()
    if (!liveId || session_id !== liveId) return
    const streaming = messages.findLast((message) => message.streaming)
    const write = (text: string, more: boolean) => {
      const reply = { role: 'assistant', text, streaming: more }
      const next = streaming ? messages.map((it) => (it === streaming ? reply : it)) : [...messages, reply]
      this.update({ messages: next, awaitingResponse: false })
    }
    if (type === 'message.delta') write((streaming?.text ?? '') + (payload.text ?? ''), true)
    if (type === 'message.interim') write(payload.text, false)
    if (type === 'tool.start') this.add({ role: 'tool', text: payload.name })
    if (type === 'message.complete') {
      write(payload.text ?? streaming?.text ?? '', false)
      this.update({ usage: payload.usage ?? null })
    }
  }

  private add(message: ChatMessage) {
    this.update({ messages: [...this.view.get().messages, message] })
  }

  private update(fields: Partial<ChatView>) {
    this.view.set({ ...this.view.get(), ...fields })
  }
}
