import { signal } from '@preact/signals'
import { onTestFinished } from 'vitest'
import { createClock } from '../../src/core/clock'
import { Emitter } from '../../src/core/lifetime'
import { KeyedQueue } from '../../src/core/queue'
import { Connection } from '../../src/gateway/connection'
import type { Transport } from '../../src/gateway/transport'
import type { TurnRequest } from '../../src/gateway/turn/turn'

interface RawSocket {
  request(method: string, params: any): Promise<any>
  onEvent(listener: (event: any) => void): unknown
  close(): void
}

/** Muster's gateway layer over bare sockets, with no Desktop between. A socket that is dropped is dialled again. */
export function connectTo(dial: (profile: string) => RawSocket | Promise<RawSocket>) {
  const sockets = new Map<string, Promise<RawSocket>>()
  const events = new Emitter<any>()
  const reconnects = new Emitter<void>()
  const open = async (profile: string) => {
    const socket = await dial(profile)
    socket.onEvent(events.emit)
    return socket
  }
  const backend = (profile: string) => ({
    async request(method: string, params: object) {
      if (!sockets.has(profile)) sockets.set(profile, open(profile))
      return (await sockets.get(profile)!).request(method, params)
    },
    hold: () => () => {},
    steady: () => true,
  })
  const transport: Transport = {
    id: 'local',
    label: 'the test machine',
    launchProfile: 'default',
    main: backend('default'),
    backend,
    bringToFront: async (profile) => backend(profile),
    isAwake: () => false,
    onEvent: events.on,
    onReconnect: reconnects.on,
    reachable: signal(true),
    dormant: signal(false),
    profileNames: async () => undefined,
  }
  const locks = new KeyedQueue()
  const windows = { exclusively: (name, task) => locks.run(name, task), tell() {}, hear: () => () => {} }
  const clock = createClock()
  const connection = new Connection(transport, clock, windows)

  async function dropSockets() {
    const dropped = [...sockets.values()]
    sockets.clear()
    for (const socket of await Promise.allSettled(dropped)) if (socket.status === 'fulfilled') socket.value.close()
  }
  onTestFinished(async () => {
    clock.dispose()
    await dropSockets()
  })

  let turns = 0
  const room = `r${Math.random().toString(36).slice(2, 10)}`
  return {
    connection,
    async reconnect() {
      await dropSockets()
      reconnects.emit()
    },
    /** Starts a turn in the bot's private conversation, which is the same one throughout a test. */
    say(profile: string, text: string, more: Partial<TurnRequest> = {}) {
      const ref = `${room}t${++turns}x`
      const conversation = { title: `Group: Test · ${room}-1`, ending: ` · ${room}-1` }
      const request = { profile, conversation, ref, text: `${text} [${ref}]`, keepTicket: async () => {}, ...more }
      return connection.startTurn(request)
    },
  }
}
