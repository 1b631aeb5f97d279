import { effect, signal } from '@preact/signals'
import type { BotId } from '../../bots/bot'
import { messageOf } from '../../core/errors'
import { together } from '../../core/lifetime'
import { freshRuns } from '../../core/queue'
import { plural } from '../../core/text'
import type { Logged } from '../../rooms/engine/entries'
import { isRunning, type RoomState } from '../../rooms/engine/state'
import type { Room } from '../../rooms/room'
import type { Rooms } from '../../rooms/rooms'
import { namesOf } from '../../rooms/wording'
import { Shelf } from '../../storage/shelf'
import { RUN_FORMAT, type Run, type Status, type Step, stageText, statusOf, type Traces, tracesOf } from './run'
import { memberNamed, type Plan } from './workflow'

/** Leaves room for the instruction within the limit on a message. */
const MAX_TEXT = 90_000

export function refuseLong(text: string): void {
  if (text.length > MAX_TEXT) throw new Error(`A task or note can have ${plural(MAX_TEXT, 'character')} at most.`)
}

export interface Progress extends Traces {
  run: Run
  status: Status
  state: RoomState
}

interface Shown {
  progress?: Progress
  /** Why the run cannot be read or cannot go on. */
  problem?: string
}

/** Each room's run. Every change of one is made under the room's lock, from what is stored at that moment. */
export class Runs {
  readonly shelf: Shelf<Run>
  private readonly shown = signal<Readonly<Record<string, Shown | undefined>>>({})
  private readonly tails = new WeakMap<Room, Logged[]>()
  private readonly checks = new WeakMap<Room, () => Promise<void>>()

  constructor(private readonly rooms: Rooms) {
    const { services } = rooms.bots
    this.shelf = new Shelf(services, RUN_FORMAT)
    services.lifetime.add(
      effect(() => {
        const stops = this.withRuns().flatMap((room) =>
          [room.log.state, room.definition].map((each) => each.subscribe(() => void this.check(room))),
        )
        return together(stops)
      }),
    )
  }

  withRuns(): Room[] {
    return this.rooms.all.value.filter(({ id }) => this.shelf.all.value.has(id))
  }

  /** A run that has this `id` already is not started again. */
  start(room: Room, { name, stages: planned }: Plan, typed: string, id = room.services.newId()): Promise<void> {
    return this.locked(room, async () => {
      const task = typed.trim()
      const last = await this.read(room)
      if (last?.run.id === id) return
      const lacks = room.lacks('workflows')
      if (lacks) throw new Error(lacks)
      if (last && last.status !== 'done' && last.status !== 'lost') {
        throw new Error(`${last.run.name} has not finished in this room. Finish or end that run first.`)
      }
      refuseLong(task)
      const stages = planned.map((stage) => {
        const seat = (bot: string): BotId => {
          const member = memberNamed(room.definition.peek().members, bot)
          if (!member) throw new Error(`${stage.name} needs ${bot}, who is not in this room. Edit the workflow.`)
          return member
        }
        return { ...stage, bots: [...new Set(stage.bots.map(seat))] }
      })
      const { seq, tokens } = await room.log.journal.state()
      const run = { id, name, task, stages, tokensBefore: tokens }
      await this.shelf.set(room.id, { ...run, state: 'going', step: this.stepFor(run, 0, seq) })
    })
  }

  /** Approves the stage, or goes on without the results that it lacks. */
  proceed(room: Room, step: Step): Promise<boolean> {
    return this.change(room, step, (progress) => this.next(progress))
  }

  /** Rejects if the note cannot be given, so that whoever typed it still has it. */
  async sendBack(room: Room, step: Step, note: string): Promise<void> {
    refuseLong(note)
    const changed = await this.change(room, step, ({ run, state }) => {
      const text = `**${run.stages[step.stage]?.name} is sent back.** Give the whole result again, with this note in mind:\n\n${note}`
      return { ...run, step: { ...this.stepFor(run, step.stage, state.seq), text } }
    })
    if (!changed) throw new Error('The run has moved on, so this note was not sent.')
  }

  /** Goes on after a failure or a Stop, asking only those who have given no result. */
  retry(room: Room, step: Step): Promise<boolean> {
    return this.change(room, step, (progress) => {
      const { run, state, sent, missing } = progress
      const stage = run.stages[step.stage]
      if (missing.length === 0) {
        // All answered in spite of the Stop. The user has still to approve what needs it.
        return stage?.signOff ? { ...run, state: 'going', resumed: state.seq } : this.next(progress)
      }
      const text = sent ? `**${stage?.name}, again.** This stage still needs your result.` : step.text
      return {
        ...run,
        state: 'going',
        step: { ...step, id: room.services.newId(), bots: missing, text, after: state.seq },
      }
    })
  }

  /** Gives the run the room's token budget once more. */
  renew(room: Room, step: Step): Promise<boolean> {
    return this.change(room, step, ({ run, state }) => ({ ...run, tokensBefore: state.tokens }))
  }

  /** The bots stop even if the run cannot be written. */
  stop(room: Room): Promise<void> {
    return this.locked(room, async () => {
      const run = await this.shelf.records.get(room.id)
      if (run?.state === 'going') await this.shelf.set(room.id, { ...run, state: 'stopped' })
    }).finally(() => room.stop())
  }

  /** Forgets the run. Its messages stay in the log. */
  end(room: Room): Promise<void> {
    this.tails.delete(room)
    return this.locked(room, () => this.shelf.set(room.id))
  }

  /** What the user is shown of a room's run, if it has one. */
  of({ id }: Room): Shown | undefined {
    return this.shelf.all.value.has(id) ? this.shown.value[id] : undefined
  }

  /** Takes the step that is due, if one is. Never rejects: a failure is shown as the run's `problem`. */
  check(room: Room): Promise<void> {
    const check =
      this.checks.get(room) ??
      freshRuns(async () => {
        const problem = await this.locked(room, () => this.advance(room)).then(() => undefined, messageOf)
        this.show(room, { problem })
      })
    this.checks.set(room, check)
    return check()
  }

  private show({ id }: Room, change: Shown): void {
    const all = this.shown.peek()
    this.shown.value = { ...all, [id]: { ...all[id], ...change } }
  }

  private async advance(room: Room): Promise<void> {
    const progress = await this.read(room)
    this.show(room, { progress })
    if (progress?.status === 'finished') await this.shelf.set(room.id, this.next(progress))
    if (progress?.status !== 'due' || room.lifetime.ended) return
    const { stages, step } = progress.run
    const { id, bots, text } = step
    const gone = bots.filter((bot) => !room.definition.peek().members.includes(bot))
    if (gone.length > 0) throw new Error(`This stage needs ${namesOf(room, gone)} back in the room.`)
    await room.send({ text, style: 'parallel', stage: { name: stages[step.stage]?.name ?? '', bots, id } })
  }

  /** From storage, because this window's signals may be behind another window's writes. */
  private async read(room: Room): Promise<Progress | undefined> {
    const run = await this.shelf.records.get(room.id)
    if (!run) return undefined
    const state = await room.log.journal.state()
    const traces = tracesOf(run, run.state === 'done' ? [] : await this.tail(room, run.step.after, state.seq))
    const busy = isRunning(state) || (traces.sent && state.waiting.some(({ bot }) => traces.missing.includes(bot)))
    const budget = room.definition.peek().limits.tokens
    return { ...traces, run, state, status: statusOf(run, traces, { busy, tokens: state.tokens, budget }) }
  }

  /** A run can wait for weeks in a busy room, so each entry is read once. */
  private async tail(room: Room, after: number, upTo: number): Promise<Logged[]> {
    const known = (this.tails.get(room) ?? []).filter(({ seq }) => seq > after)
    const entries = known.concat(await room.log.journal.read(known.at(-1)?.seq ?? after, upTo))
    this.tails.set(room, entries)
    return entries
  }

  /** Gives false once the run has left `step`, so that a second click or a second window acts on no other. */
  private change(room: Room, step: Step, change: (progress: Progress) => Run): Promise<boolean> {
    return this.locked(room, async () => {
      const progress = await this.read(room)
      if (progress?.run.step.id !== step.id || progress.status === 'done' || progress.lost) return false
      await this.shelf.set(room.id, change(progress))
      return true
    })
  }

  private next({ run, state }: Progress): Run {
    const at = run.step.stage + 1
    return at < run.stages.length
      ? { ...run, state: 'going', step: this.stepFor(run, at, state.seq) }
      : { ...run, state: 'done' }
  }

  private stepFor(run: Pick<Run, 'name' | 'task' | 'stages'>, stage: number, after: number): Step {
    const id = this.rooms.bots.services.newId()
    return { id, stage, bots: run.stages[stage]?.bots ?? [], text: stageText(run, stage), after }
  }

  private locked<T>(room: Room, task: () => Promise<T>): Promise<T> {
    return room.services.windows.exclusively(`workflow ${room.id}`, task)
  }
}
