import '../ui/node-name'
import { onTestFinished, vi } from 'vitest'
import { startMuster } from '../../src/app'
import { type DesktopOptions, SimulatedDesktop } from '../simulated/desktop'
import { mountShell } from '../simulated/desktop/shell/shell'
import { type HermesOptions, SimulatedHermes } from '../simulated/gateway'
import { Computer } from './computer'
import { answerLikeness } from './likeness'
import { done, until, useFakeClock } from './time'

export { KIND_NAMES } from '../simulated/gateway'
export { Computer } from './computer'
export { done, until, wait } from './time'

export interface MusterOptions extends HermesOptions, Omit<DesktopOptions, 'localStorage'> {
  /** Another window of the same Desktop passes the first one's. */
  computer?: Computer
  /** Draws Desktop's window into the document, for tests of views. */
  shell?: boolean
  /** False returns before the roster has loaded. */
  ready?: boolean
}

/** The Desktop that ships with each kind of gateway, except that rooms on `older` need one that can route. */
const GENERATION_OF = { older: '0.20.4', classic: '0.20.4', strict: 'newer', shared: 'newer' } as const

function onFakeClock() {
  if (vi.isFakeTimers()) return
  useFakeClock()
  onTestFinished(() => {
    vi.useRealTimers()
    sessionStorage.clear()
    localStorage.clear()
  })
}

/** A simulated machine with Hermes and, unless told otherwise, the bots ada, bob and cy. */
export function machine(options: HermesOptions = {}) {
  onFakeClock()
  const hermes = new SimulatedHermes({ profiles: ['ada', 'bob', 'cy'], ...options })
  answerLikeness(hermes)
  onTestFinished(() => hermes.kill())
  return hermes
}

/** Muster in a simulated Desktop window, on a fake clock. Everything ends with the test. */
export async function launch(options: MusterOptions = {}) {
  onFakeClock()
  const { computer = new Computer(), shell, ready = true, kind = 'classic' } = options
  const hermes = options.hermes ?? machine(options)
  let closeWindow = () => {}

  const muster = {
    hermes,
    computer,
    desktop: undefined as unknown as SimulatedDesktop,
    app: undefined as unknown as ReturnType<typeof startMuster>,

    /** A bot of the roster, by `ada` or `lab/ada`. */
    bot(name: string) {
      const bot = muster.app.bots.roster.byId.value.get(name.includes('/') ? name : `local/${name}`)
      if (!bot) throw new Error(`${name} is not in the roster`)
      return bot
    },

    room(names = ['ada', 'bob', 'cy'], settings = {}) {
      const members = names.map((name) => muster.bot(name).id)
      return done(muster.app.rooms.create({ name: 'Team', members, ...settings }))
    },

    /** As when plugin.js is saved: the window and its sockets stay. */
    async reloadPlugin() {
      const { desktop } = muster
      const register = (context: any) => (muster.app = startMuster(desktop.sdk as any, context, computer.platform()))
      desktop.load({ id: 'muster', register })
      if (!ready) return
      await done(muster.app.rooms.ready)
      await until(() => muster.app.bots.roster.machines.value[0]?.state.value.is !== 'loading')
    },

    /** A new window on the same storage. */
    async reload() {
      closeWindow()
      const desktop = new SimulatedDesktop({
        generation: GENERATION_OF[kind],
        botMode: false,
        ...options,
        hermes,
        localStorage,
      })
      const element = document.createElement('div')
      const drawn = shell && mountShell(desktop, document.body.appendChild(element), 'light')
      closeWindow = () => {
        closeWindow = () => {}
        desktop.close()
        if (drawn) drawn.unmount()
        element.remove()
      }
      muster.desktop = desktop
      await muster.reloadPlugin()
    },

    close: () => closeWindow(),
  }
  onTestFinished(muster.close)
  await muster.reload()
  return muster
}

export type Muster = Awaited<ReturnType<typeof launch>>

/** The user turns to another program. */
export function goAway(...windows: Muster[]) {
  for (const { desktop } of windows) desktop.away = true
  const focus = vi.spyOn(document, 'hasFocus').mockReturnValue(false)
  onTestFinished(() => focus.mockRestore())
}
