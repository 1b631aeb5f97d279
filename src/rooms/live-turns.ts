import { signal } from '@preact/signals'
import { messageOf } from '../core/errors'
import { type Dispose, Lifetime } from '../core/lifetime'
import type { Turn } from '../gateway/turn/turn'
import type { Answer, TurnProgress } from '../gateway/turn/types'
import type { Services } from '../host/services'

/** How long an answer waits for word from the window that runs the turn. */
const RECEIPT_MS = 15_000

interface Reply {
  turn: string
  request: string
  answer: Answer
}

/** A room's turns in progress. The window that runs them lets the others watch and answer. Nothing here is stored. */
export class LiveTurns {
  /** By the turn's id. */
  readonly progress = signal<Readonly<Record<string, TurnProgress | undefined>>>({})
  private readonly own = new Map<string, Turn>()

  constructor(
    private readonly room: string,
    private readonly services: Services,
    lifetime: Lifetime,
  ) {
    const { windows } = services
    lifetime.add(
      windows.hear<[string, TurnProgress | undefined]>(`progress ${room}`, (news) => this.show(...news)),
      windows.hear<Reply>(`answer ${room}`, ({ turn, request, answer }) => {
        const receipt = (problem: unknown): void => windows.tell(`answered ${turn} ${request}`, problem)
        void this.own.get(turn)?.answer(request, answer).catch(messageOf).then(receipt)
      }),
      // A turn that waits for the user has no more progress to tell a window that has just opened.
      windows.hear(`watch ${room}`, () => this.own.forEach((turn, id) => void this.publish(id, turn.progress.peek()))),
    )
    windows.tell(`watch ${room}`)
  }

  /** Shows a turn that this window runs, until the result is called. */
  add(id: string, turn: Turn): Dispose {
    this.own.set(id, turn)
    const unsubscribe = turn.progress.subscribe((progress) => this.publish(id, progress))
    return () => {
      unsubscribe()
      this.own.delete(id)
      this.publish(id)
    }
  }

  stop(id: string): void {
    this.own.get(id)?.stop()
  }

  async answer(turn: string, request: string, answer: Answer): Promise<void> {
    const own = this.own.get(turn)
    if (own) await own.answer(request, answer)
    else await this.passOn({ turn, request, answer })
  }

  /** Takes an answer to whoever runs the turn: another window, unless a gateway hosts the room. */
  passOn = async (reply: Reply): Promise<void> => {
    const { windows, clock } = this.services
    const waiting = new Lifetime()
    const problem = await new Promise<string | undefined>((resolve) => {
      waiting.add(
        windows.hear(`answered ${reply.turn} ${reply.request}`, resolve),
        clock.after(RECEIPT_MS, () => resolve('The window that runs this room did not answer.')),
      )
      windows.tell(`answer ${this.room}`, reply)
    })
    waiting.dispose()
    if (problem) throw new Error(problem)
  }

  private publish(id: string, progress?: TurnProgress): void {
    this.show(id, progress)
    this.services.windows.tell(`progress ${this.room}`, [id, progress])
  }

  private show(id: string, progress: TurnProgress | undefined): void {
    const { [id]: _, ...others } = this.progress.peek()
    this.progress.value = progress ? { ...others, [id]: progress } : others
  }
}
