import { signal } from '@preact/signals'
import { logFailure } from '../core/errors'
import type { Dispose, Lifetime } from '../core/lifetime'
import type { Windows } from '../core/windows'
import type { Turn } from '../gateway/turn/turn'
import type { Answer, TurnProgress } from '../gateway/turn/types'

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
    private readonly windows: Windows,
    lifetime: Lifetime,
  ) {
    lifetime.add(
      windows.hear<[string, TurnProgress | undefined]>(`progress ${room}`, (news) => this.show(...news)),
      windows.hear<Reply>(`answer ${room}`, ({ turn, request, answer }) => {
        this.own.get(turn)?.answer(request, answer).catch(logFailure('Could not pass on an answer'))
      }),
    )
  }

  /** Shows a turn that this window runs, until the result is called. */
  add(id: string, turn: Turn): Dispose {
    const publish = (progress?: TurnProgress): void => {
      this.show(id, progress)
      this.windows.tell(`progress ${this.room}`, [id, progress])
    }
    this.own.set(id, turn)
    const unsubscribe = turn.progress.subscribe(publish)
    return () => {
      unsubscribe()
      this.own.delete(id)
      publish()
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
  passOn = async (reply: Reply): Promise<void> => this.windows.tell(`answer ${this.room}`, reply)

  private show(id: string, progress: TurnProgress | undefined): void {
    const { [id]: _, ...others } = this.progress.peek()
    this.progress.value = progress ? { ...others, [id]: progress } : others
  }
}
