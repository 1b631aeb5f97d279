import type { ReadonlySignal } from '@preact/signals'
import type { Clock } from '../core/clock'
import { logFailure, messageOf } from '../core/errors'
import { Lifetime } from '../core/lifetime'
import { watchBotMode } from './bot-mode'
import { Composer } from './composer'
import { Front } from './front'
import { Registry } from './registry'
import type { Host, PluginContext, Route, Sdk, Toast } from './sdk'
import { Surfaces } from './surfaces'

/** Hermes Desktop, as the rest of Muster sees it. */
export class Desktop {
  readonly front: Front
  readonly registry: Registry
  readonly surfaces: Surfaces
  readonly composer: Composer
  readonly botModeOn: ReadonlySignal<boolean>
  private readonly lifetime = new Lifetime()
  /** For the other files in this folder. */
  readonly host: Host

  constructor(
    readonly sdk: Sdk,
    readonly context: PluginContext,
    clock: Clock,
  ) {
    this.host = sdk.host
    this.front = new Front(this.host, this.lifetime)
    this.registry = this.lifetime.own(new Registry(this.host, this.front, clock))
    this.surfaces = this.lifetime.own(new Surfaces(this.host, context))
    this.composer = new Composer(context)
    this.botModeOn = watchBotMode(this.host, clock, this.lifetime)
  }

  /** Why this Desktop cannot have rooms, if it cannot. */
  get lacksRooms(): string | undefined {
    const able = this.host.requestProfile && this.host.openWorkspace
    return able ? undefined : 'This Hermes Desktop is too old for rooms. Run hermes update.'
  }

  /** Desktops that can retain a route act along one, with no switch: apps/desktop/src/sdk/index.ts. */
  routeTo({ connectionId, profile }: Pick<Route, 'connectionId' | 'profile'>): Route | undefined {
    return this.host.retainProfile && this.registry.find(connectionId)?.route(profile)
  }

  toast(toast: Toast): void {
    if (!this.lifetime.ended) this.host.notify?.(toast)
  }

  /** A handler for an action that has no place of its own in which to show that it failed. */
  reportFailure(title: string): (error: unknown) => void {
    return (error) => this.toast({ kind: 'error', title, message: messageOf(error) })
  }

  readonly openLink = (url: string): void => {
    this.context.os?.openExternal?.(url).catch(logFailure('Could not open a link'))
  }

  openPluginSettings(): void {
    this.host.navigate?.('/settings?tab=plugins')
  }

  /** The names of the SDK's verbs, for diagnostics. */
  sdkMembers(): string[] {
    return Object.keys(this.host).sort()
  }

  dispose(): void {
    this.lifetime.dispose()
  }
}
