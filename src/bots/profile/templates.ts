import type { Bots } from '../bots'
import type { BotDesign } from './create-bot'

/** A named starting point that New Agent offers. Choosing it fills the form in, and creates nothing. */
export interface Template {
  label: string
  design: BotDesign
}

const sources = new WeakMap<Bots, (() => readonly Template[])[]>()

/** `source` is asked whenever New Agent is drawn, so the signals that it reads are followed. */
export function offerTemplates(bots: Bots, source: () => readonly Template[]): void {
  sources.set(bots, [...(sources.get(bots) ?? []), source])
}

export const templatesOf = (bots: Bots): Template[] => sources.get(bots)?.flatMap((source) => source()) ?? []
