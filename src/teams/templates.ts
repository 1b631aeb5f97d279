import * as v from 'valibot'
import type { Bot } from '../bots/bot'
import type { Bots } from '../bots/bots'
import { offerTemplates } from '../bots/profile/templates'
import { fold, oneLine } from '../core/text'
import type { Format } from '../storage/format'
import { Shelf } from '../storage/shelf'
import { askForName } from '../ui/name-dialog'
import type { MenuItem } from '../ui/overlays'
import { checked, filled, text } from './checks'
import { designOf } from './files/export'
import { DESIGN } from './files/team'

const TemplateSchema = v.object({
  label: filled(text(64)),
  design: v.object({ ...DESIGN, model: v.optional(v.object({ provider: v.string(), model: v.string() })) }),
})
type Template = v.InferOutput<typeof TemplateSchema>
export const TEMPLATE_FORMAT: Format<Template> = { name: 'template', version: 1, schema: TemplateSchema }

/** Bots saved on this computer as starting points for New Agent. Each is stored under its folded label. */
export class Templates {
  readonly shelf: Shelf<Template>

  constructor(private readonly bots: Bots) {
    this.shelf = new Shelf(bots.services, TEMPLATE_FORMAT)
    offerTemplates(bots, () => this.shelf.list().map(([, template]) => template))
  }

  async save(bot: Bot, typed: string): Promise<void> {
    const label = oneLine(typed)
    if (!label) throw new Error('Give the template a name.')
    if (this.shelf.all.peek().has(fold(label))) throw new Error(`There is already a template named ${label}.`)
    await this.shelf.set(fold(label), checked(TemplateSchema, { label, design: await designOf(this.bots, bot) }))
  }

  ask(bot: Bot): void {
    const { overlays, desktop } = this.bots.services
    const save = async (label: string): Promise<void> => {
      await this.save(bot, label)
      desktop.toast({ kind: 'success', message: 'You can pick it in New Agent.' })
    }
    askForName(overlays, {
      title: 'Save as template',
      label: 'Template name',
      initial: bot.title,
      action: 'Save',
      save,
    })
  }

  menu(): MenuItem {
    const { overlays, desktop } = this.bots.services
    const items = [...this.shelf.all.value].map(([id, template]): MenuItem => {
      const broken = template instanceof Error
      const label = broken ? id : template.label
      const remove = async (): Promise<void> => {
        const body = broken ? template.message : 'Bots made with this template stay.'
        if (await overlays.confirm({ title: `Delete ${label}?`, body, action: 'Delete', danger: true }))
          await this.shelf.set(id)
      }
      const run = () => void remove().catch(desktop.reportFailure('The template was not deleted'))
      return { label: `${label}${broken ? ' (unreadable)' : ''}…`, run }
    })
    const none = items.length > 0 ? undefined : 'Save one from a bot’s menu.'
    return { label: 'Delete a template', icon: 'trash', items, disabled: this.shelf.problem.value ?? none }
  }
}
