import { Atom } from './atom'

export interface Contribution {
  id: string
  area: string
  source?: string
  title?: string
  order?: number
  enabled?: boolean
  when?: () => boolean
  render?: () => any
  data?: any
}

export class Contributions {
  readonly all = new Atom<Contribution[]>([])

  /** Replaces an entry with the same area and id. The disposer removes whichever holds that id by then. */
  register(contribution: Contribution) {
    const others = () => this.all.get().filter(({ area, id }) => area !== contribution.area || id !== contribution.id)
    this.all.set([...others(), contribution])
    return () => this.all.set(others())
  }

  inArea(area: string): Contribution[] {
    return this.all
      .get()
      .filter((it) => it.area === area && it.enabled !== false && (it.when?.() ?? true))
      .sort((a, b) => (a.order ?? 0) - (b.order ?? 0))
  }
}
