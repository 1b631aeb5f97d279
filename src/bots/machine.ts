import { batch, effect, signal, untracked } from '@preact/signals'
import * as v from 'valibot'
import { sameData } from '../core/data'
import { logFailure, messageOf } from '../core/errors'
import type { Dispose } from '../core/lifetime'
import { freshRuns } from '../core/queue'
import { glanceForBotChat } from '../gateway/bot-chat'
import type { Connection } from '../gateway/connection'
import { bareProfile, type ChatSummary, type Profile, ProfileSchema } from '../gateway/profile'
import { isTransportFailure } from '../gateway/rpc'
import type { Format } from '../storage/format'
import type { Records } from '../storage/records'
import { readMeta } from './meta'

export const ROSTER_FORMAT: Format<Profile[]> = { name: 'roster', version: 1, schema: v.array(ProfileSchema) }

/** How many bots without a known chat are looked into after one listing. */
const GLANCES = 10
/** How long a message seen live outranks a listing that does not have it yet. */
const STORING_MS = 20_000

export type MachineState =
  | { is: 'loading' | 'ready' }
  /** Desktop dials it only on demand, so its bots are as last seen. */
  | { is: 'dormant' }
  | { is: 'offline' | 'failed'; reason: string }

/** The profiles of one connection. The last list stays on show, across reloads too, until a newer one has arrived. */
export class Machine {
  /** Undefined until a first list is known. */
  readonly profiles = signal<readonly Profile[] | undefined>(undefined)
  readonly state = signal<MachineState>({ is: 'loading' })
  /** Settles once the stored list, if any, is on show. */
  readonly restored: Promise<void>
  readonly dispose: Dispose
  /** Counts Muster's own changes, so that a list that was asked for before one cannot undo it on screen. */
  private changes = 0
  private readonly glanced = new Set<string>()

  constructor(
    readonly connection: Connection,
    private readonly cache: Records<Profile[]>,
  ) {
    this.restored = this.restore()
    const { reachable, dormant } = connection.transport
    this.dispose = effect(() => {
      dormant.value
      if (reachable.value) untracked(() => void this.refresh())
      else if (this.state.peek().is !== 'loading') this.state.value = { is: 'offline', reason: 'Not connected.' }
    })
  }

  /** Never rejects: a failure becomes the machine's state. */
  readonly refresh = freshRuns(async () => {
    await this.restored
    const { connection } = this
    try {
      if (connection.transport.dormant.peek()) return await this.listNames()
      // The quick list gets rows on screen, and brings the pins that the full one needs.
      if (!this.profiles.peek()) this.show(await connection.profiles.list())
      await this.listWithChats()
      if (this.state.peek().is !== 'ready') this.state.value = { is: 'ready' }
      await this.findUnpinnedChats()
    } catch (error) {
      connection.forgetKind()
      this.state.value = { is: isTransportFailure(error) ? 'offline' : 'failed', reason: messageOf(error) }
    }
  })

  /** Shows a profile as Muster has just stored it. */
  update(profile: Profile): void {
    const known = this.profiles.peek() ?? []
    const found = known.some(({ name }) => name === profile.name)
    this.change(found ? known.map((old) => (old.name === profile.name ? profile : old)) : [...known, profile])
  }

  setChat(name: string, chat: ChatSummary): void {
    this.change((this.profiles.peek() ?? []).map((old) => (old.name === name ? { ...old, chat } : old)))
  }

  remove(name: string): void {
    this.change((this.profiles.peek() ?? []).filter((old) => old.name !== name))
  }

  private change(profiles: Profile[]): void {
    this.changes++
    this.show(profiles)
  }

  private async listWithChats(attempts = 3): Promise<void> {
    const { changes } = this
    const pins = pinsOf(this.profiles.peek() ?? [])
    const listed = await this.connection.profiles.listWithChats(pins)
    if (changes !== this.changes && attempts > 0) return this.listWithChats(attempts - 1)
    this.show(listed)
    const unasked = listed.some((row) => !row.chatByTitle && pinOf(row) && pinOf(row) !== pins[row.name])
    if (unasked && attempts > 0) await this.listWithChats(attempts - 1)
  }

  /** Hermes 0.20.4 lists a hidden chat only by its id, and a chat that a teammate began has no pin. */
  private async findUnpinnedChats(): Promise<void> {
    const unknown = (this.profiles.peek() ?? []).filter(
      (row) => row.chat === null && !row.chatByTitle && !this.glanced.has(row.name) && !isPinnedOrHidden(row),
    )
    let found = false
    for (const { name } of unknown.slice(0, GLANCES)) {
      this.glanced.add(name)
      const chat = await glanceForBotChat(this.connection, name).catch(logFailure(`Could not look into ${name}`))
      // This list previews a chat's first message, and the row shows its last.
      if (chat && !this.profiles.peek()?.find((row) => row.name === name)?.chat) {
        this.setChat(name, { ...chat, preview: '' })
        found = true
      }
    }
    if (found) await this.listWithChats()
  }

  private async listNames(): Promise<void> {
    const known = new Map(this.profiles.peek()?.map((profile) => [profile.name, profile]))
    const names = (await this.connection.transport.profileNames()) ?? [...new Set(['default', ...known.keys()])]
    batch(() => {
      this.show(names.map((name) => known.get(name) ?? bareProfile(name)))
      this.state.value = { is: 'dormant' }
    })
  }

  /** Rows that have not changed stay the same objects, so that nothing is drawn or stored for them. */
  private show(listed: Profile[]): void {
    const before = this.profiles.peek()
    const known = new Map(before?.map((profile) => [profile.name, profile]))
    const profiles = listed.map((row) => {
      const old = known.get(row.name)
      const merged =
        old && (row.chat === undefined || this.isAhead(old.chat, row.chat)) ? { ...row, ...chatsOf(old) } : row
      return old && sameData(old, merged) ? old : merged
    })
    if (before?.length === profiles.length && profiles.every((profile, at) => profile === before[at])) return
    this.profiles.value = profiles
    this.cache.put(this.connection.id, profiles).catch(logFailure('Could not store the roster'))
  }

  private isAhead(shown: Profile['chat'], listed: Profile['chat']): boolean {
    if (!shown || shown.id !== listed?.id) return false
    return shown.messages > listed.messages && Math.abs(this.connection.clock.now() - shown.at) < STORING_MS
  }

  private async restore(): Promise<void> {
    this.profiles.value = await this.cache.get(this.connection.id).catch(logFailure('Could not read the stored roster'))
  }
}

const chatsOf = ({ chat, chatByTitle, latest }: Profile): Partial<Profile> => ({ chat, chatByTitle, latest })

function pinOf(profile: Profile): string | undefined {
  return readMeta(profile.meta).shared.chat ?? undefined
}

function isPinnedOrHidden(profile: Profile): boolean {
  const { chat, hidden } = readMeta(profile.meta).shared
  return Boolean(chat || hidden)
}

function pinsOf(profiles: readonly Profile[]): Record<string, string> {
  return Object.fromEntries(
    profiles.flatMap((profile) => {
      const pin = pinOf(profile) ?? profile.chat?.id
      return pin ? [[profile.name, pin]] : []
    }),
  )
}
