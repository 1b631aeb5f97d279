import { computed, type ReadonlySignal, signal } from '@preact/signals'
import type { Lifetime } from '../core/lifetime'
import { follow } from './atoms'
import type { Host } from './sdk'

export interface FocusedChat {
  connectionId: string
  profile: string
  /** Both are absent for a new draft. */
  stored?: string
  live?: string
}

/** What Desktop has in front: the backend that `host.request` reaches, and the chat that the user is looking at. */
export class Front {
  /** The connection of Desktop's own lasting socket. */
  readonly primaryId = signal('local')
  readonly connectionId: ReadonlySignal<string>
  readonly profile: ReadonlySignal<string>
  readonly socketState: ReadonlySignal<string>
  readonly chat: ReadonlySignal<FocusedChat>
  /** By live session id. Muster's own hidden sessions are in it too. */
  readonly busy: ReadonlySignal<Record<string, boolean>>

  constructor({ state }: Host, lifetime: Lifetime) {
    const connectionId = follow(lifetime, state.connectionId, null)
    this.connectionId = computed(() => connectionId.value || this.primaryId.value)
    this.profile = follow(lifetime, state.profile, 'default')
    this.socketState = follow(lifetime, state.gateway, 'open')
    this.busy = follow(lifetime, state.busyBySession, {})

    const owner = follow(lifetime, state.focusedSessionOwner, null)
    const focusedProfile = follow(lifetime, state.focusedSessionProfile, '')
    const stored = follow(lifetime, state.focusedStoredSessionId, null)
    const live = follow(lifetime, state.focusedSessionId ?? state.activeSessionId, null)
    this.chat = computed(() => ({
      connectionId: owner.value?.connectionId || this.connectionId.value,
      profile: owner.value?.profile || focusedProfile.value || this.profile.value || 'default',
      stored: stored.value ?? undefined,
      live: live.value ?? undefined,
    }))
  }
}
