import { batch, computed, effect } from '@preact/signals'
import type { BotId } from '../../bots/bot'
import { sameData } from '../../core/data'
import { together } from '../../core/lifetime'
import { freshRuns, SharedRuns } from '../../core/queue'
import { clip, oneLine } from '../../core/text'
import { type HostedAction, HostedRooms, type HostedState, takesFiles } from '../../gateway/hosted-rooms'
import { addressees } from '../addressing'
import { sizeOf } from '../attachments'
import type { Definition, Hosted } from '../definition'
import type { RoomFeature } from '../extension'
import type { Seat } from '../prompt'
import { type Draft, Room, type RoomContext } from '../room'
import type { Hosts } from './hosts'
import { remember } from './listing'
import { activityIn, type Cast, isStuck, memberOf, mirror, namedIn, UNMIRRORED } from './mirror'

/** Between looks: where the gateway announces changes, and where it does not. */
const PAUSE_MS = { working: [10_000, 1000], idle: [60_000, 5000] } as const
const MEGABYTE = 1_000_000

const LACKS: Record<RoomFeature, string> = {
  members: 'keeps the members that it began with',
  mute: 'cannot mute a member',
  styles: 'has its gateway choose who speaks',
  limits: 'takes its limits from its gateway',
  steer: 'cannot be steered in the middle of a turn',
  'stop-one': 'stops all its members at once',
  files: 'on this Hermes takes no files',
  topic: 'has one topic',
  workflows: 'cannot run workflows',
}
const FIXED = { members: 'members', muted: 'mute', style: 'styles', lead: 'styles', limits: 'limits' } as const

const bytesIn = (text: string): number => new TextEncoder().encode(text).length

/** A room that its gateway runs. Its log here is a copy, and each action is a call. */
export class HostedRoom extends Room {
  private readonly acts = new SharedRuns<unknown>()
  private readonly cast = computed(
    (): Cast => ({
      members: this.definition.value.hosted?.members ?? [],
      seated: this.seated.value,
      userName: this.userName.value,
    }),
  )
  private status: HostedState | undefined
  private following = false
  /** Starts the pause before the next look afresh. */
  private looked = (): void => {}
  /** A message that may have arrived. Sent again, it keeps its id, and so cannot be doubled. */
  private unconfirmed: { message: unknown; id: string } | undefined

  constructor(
    definition: Definition,
    context: RoomContext,
    readonly home: Hosted,
    private readonly hosts: Hosts,
  ) {
    super(definition, context)
    this.attachments.fetch = (id) => this.gateway.download(home.room, ...(id.split(' ') as [string, string]))
    this.turns.passOn = async ({ request, answer }) => {
      const action = this.actions.find(({ request_id }) => request_id === request)
      if (action)
        await this.acts.run(request, () => this.thenLook(this.gateway.act(home.room, action, answer[0] || 'deny')))
    }
    this.log.reported.value = { waiting: [], working: [] }
    this.lifetime.add(
      () => this.looked(),
      effect(() => {
        const ends = this.log.reported.value?.working?.map(({ bot }) => this.bots.activity.begin(bot))
        return together(ends ?? [])
      }),
    )
  }

  private get gateway(): HostedRooms {
    return new HostedRooms(this.services.connections.get(this.home.connection), this.home.profile)
  }

  private get actions(): HostedAction[] {
    return this.status?.driver_status?.pending_actions ?? []
  }

  /** For a room that the gateway lists as having reached `latest`. */
  listed(latest?: number): void {
    const behind = latest !== (this.log.state.peek().mirror?.cursor ?? 0)
    if (!this.status || behind || this.sync.peek().problem) void this.catchUp()
  }

  override readonly catchUp = freshRuns(async () => {
    await this.syncing(() => this.look(), !this.status)
    if (this.following) this.looked()
    else void this.follow()
  })

  override async send({ text: typed, quote, files = [], steer, stage }: Draft): Promise<void> {
    const said = typed.trim()
    if (!said && files.length === 0) return
    this.refuse(steer ? 'steer' : stage ? 'workflows' : files.length > 0 && 'files')
    const sizes = files.map(({ base64 }) => sizeOf(base64))
    if (files.length > 8 || sizes.reduce((a, b) => a + b, 0) > 25 * MEGABYTE) {
      throw new Error('A message in a hosted room can have 8 files, of 25 MB in all.')
    }
    const { members, seated, userName } = this.cast.peek()
    const { to, warning } = addressees({ text: said, style: 'round', quote }, this.definition.peek(), seated, userName)
    // The gateway would give it to everyone.
    if (to.length === 0) throw new Error(warning)
    const named = namedIn(said, members)
    const everyone = named.length === 0 && to.length === members.length
    const handles = members.filter((member) => !everyone && to.includes(member.bot) && !named.includes(member))
    const quotation = quote && `> ${clip(oneLine(quote.text), 500).replaceAll('@', '@\u2060')}\n\n`
    const body = said || files.map(({ name }) => name).join(', ')
    const text = `${quotation ?? ''}${handles.map(({ handle }) => `@${handle} `).join('')}${body}`
    if (bytesIn(text) > 65_536)
      throw new Error('A message in a hosted room can have 64 KB at most. Attach this as a file.')

    const message = [text, files]
    const again = sameData(this.unconfirmed?.message, message) ? this.unconfirmed : undefined
    const { id } = (this.unconfirmed = again ?? { message, id: this.services.newId() })
    const { thread } = this.log.state.peek().mirror ?? UNMIRRORED
    await this.thenLook(this.gateway.send(this.home.room, id, { text, thread_id: thread }, files))
    this.unconfirmed = undefined
  }

  override async stop(bot?: BotId): Promise<void> {
    this.refuse(bot !== undefined && 'stop-one')
    await this.thenLook(this.gateway.end('stop', this.home.room, this.services.newId()))
  }

  override async continue(): Promise<void> {
    const { paused, mirror } = this.log.state.peek()
    if (!paused || !mirror) return
    await this.acts.run('', () => this.thenLook(this.gateway.continue(this.home.room, mirror.discussion)))
  }

  /** The gateway runs again only a turn that it put off. Any other is asked for in words. */
  override async retry(bot: BotId): Promise<void> {
    await this.acts.run(bot, async () => {
      if (!this.log.state.peek().troubles.some((trouble) => trouble.bot === bot)) return
      if (!(await this.act('retry', bot))) {
        await this.act('discard', bot)
        const handle = this.cast.peek().members.find((member) => member.bot === bot)?.handle ?? 'all'
        await this.send({ text: `@${handle} Try that again.` })
      }
      await super.dismiss(bot)
    })
  }

  override async dismiss(bot?: BotId): Promise<void> {
    if (bot) await this.acts.run(bot, () => this.act('discard', bot))
    await super.dismiss(bot)
  }

  override async newTopic(): Promise<void> {
    this.refuse('topic')
  }

  override async configure(change: Partial<Definition>): Promise<void> {
    const before = this.definition.peek()
    const after = { ...before, ...change }
    const { room } = this.home
    const { newId } = this.services
    for (const [key, feature] of Object.entries(FIXED)) this.refuse(!sameData(before[key], after[key]) && feature)
    if (bytesIn(after.notes) > 4096) throw new Error('A hosted room’s notes can have 4 KB at most.')
    if (after.purpose !== before.purpose || after.notes !== before.notes) {
      await this.gateway.describe(room, newId(), after.purpose, after.notes)
    }
    if (after.name !== before.name) await this.gateway.rename(room, newId(), after.name)
    await super.configure(change)
  }

  override prepare(): void {}

  override lacks(feature: RoomFeature): string | undefined {
    const hosting = this.hosts.known.value[this.home.connection]?.hosting
    if (feature === 'files' && (!hosting || takesFiles(hosting))) return undefined
    return `A hosted room ${LACKS[feature]}.`
  }

  protected override seatOf(id: BotId): Seat {
    const member = this.definition.value.hosted?.members.find(({ bot }) => bot === id)
    return { title: member?.name, ...super.seatOf(id), handle: member?.handle }
  }

  private refuse(feature: RoomFeature | false): void {
    const reason = feature && this.lacks(feature)
    if (reason) throw new Error(reason)
  }

  private async act(kind: string, bot: BotId): Promise<boolean> {
    const offered = this.actions.filter((action) => isStuck(action) && action.kind === kind)
    const action = offered.find(({ member_id }) => memberOf(this.cast.peek(), member_id).bot === bot)
    if (action) await this.thenLook(this.gateway.act(this.home.room, action))
    return action !== undefined
  }

  /** Even a call that failed may have changed the room. */
  private async thenLook(call: Promise<unknown>): Promise<void> {
    await call.catch((error: unknown) => {
      void this.catchUp()
      throw error
    })
    await this.catchUp()
  }

  /** Looks again for as long as the room works or is on screen. Between two turns it may seem idle for a moment. */
  private async follow(): Promise<void> {
    const connection = this.services.connections.find(this.home.connection)
    const wanted = (): boolean => !this.lifetime.ended && (this.running.peek() || this.watched.peek())
    if (!connection || !wanted()) return
    this.following = true
    const release = this.gateway.socket.hold()
    for (let worked = this.running.peek(); !this.lifetime.ended && (worked || wanted()); ) {
      const announced = this.status?.change_events && this.gateway.socket.steady()
      const pace = worked && !this.sync.peek().problem ? 'working' : 'idle'
      const due = await new Promise<boolean>((resolve) => {
        const cancel = this.services.clock.after(PAUSE_MS[pace][announced ? 0 : 1], () => resolve(true))
        this.looked = () => {
          cancel()
          resolve(false)
        }
      })
      const justEnded = due ? this.running.peek() : worked
      if (due && (worked || wanted())) await this.catchUp()
      worked = this.running.peek() || justEnded
    }
    release()
    this.following = false
  }

  /** The state is read first, so that a turn that it shows as over is in the log that is read next. */
  private async look(): Promise<void> {
    const { gateway, home, log } = this
    const status = await gateway.state(home.room)
    await remember(this.context.definitions, home, status.room, status.context)
    await log.loaded
    const cursor = (): number => log.state.peek().mirror?.cursor ?? 0
    const history = cursor() === 0 && !this.status
    for (let more = true; more && !this.lifetime.ended; ) {
      const from = cursor()
      const page = status.room.latest_seq === from ? undefined : await gateway.log(home.room, from)
      const events = page?.events ?? []
      if (!this.lifetime.ended)
        await log.append((state, at) => mirror(events, status, state, this.cast.peek(), at), history)
      more = page?.has_more === true && cursor() > from
    }
    this.status = status
    const { progress, ...calls } = activityIn(status, this.cast.peek())
    // The gateway reports no tokens.
    const reported = { ...calls, uncounted: cursor() > 0 ? 1 : 0 }
    batch(() => {
      if (!sameData(reported, log.reported.peek())) log.reported.value = reported
      if (!sameData(progress, this.turns.progress.peek())) this.turns.progress.value = progress
    })
    if (status.driver_status?.last_error) throw new Error(status.driver_status.last_error)
  }
}
