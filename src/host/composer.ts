import { Emitter } from '../core/lifetime'
import type { PluginContext } from './sdk'

/** After every other plugin's middleware, any of which may still cancel the message. */
const LAST = 1000

/** Desktop's own message box. */
export class Composer {
  private readonly sent = new Emitter<string>()
  /** Hears each message as it leaves for the chat in front. Slash commands are not messages. */
  readonly onSent = this.sent.on

  constructor(context: PluginContext) {
    const handler = (draft: { text: string }): object => {
      if (draft.text.trim() && !draft.text.startsWith('/')) this.sent.emit(draft.text)
      return draft
    }
    context.register({ id: 'sent', area: 'composer.middleware', order: LAST, data: { handler } })
  }
}
