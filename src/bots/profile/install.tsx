import { drawBlobsWith } from '../../avatars/blob'
import { blobDrawer } from '../../host/blobs'
import { FormDialog } from '../../ui/form-dialog'
import { askForName } from '../../ui/name-dialog'
import type { Bot, BotId } from '../bot'
import type { Bots } from '../bots'
import { facesOf } from '../faces/faces'
import { namesOf } from './change-bot'
import { announce, duplicateBot } from './create-bot'
import { DELETED, deleteBot, forgetBot } from './delete-bot'
import { showEditProfile } from './edit-dialog'
import { showNewAgent } from './new-agent-dialog'

export function installProfileEditing(bots: Bots): void {
  const { desktop, lifetime, overlays, windows } = bots.services
  drawBlobsWith(blobDrawer(desktop))
  facesOf(bots)
  desktop.surfaces.addCommand('new-agent', 'New Agent', () => showNewAgent(bots), ['bot', 'create'])
  lifetime.add(windows.hear<BotId>(DELETED, (id) => forgetBot(bots, id)))
  bots.extend({
    botMenu(bot) {
      const disabled = bots.roster.connectionOf(bot).lacks('profiles')
      const remove = () => overlays.dialog((close) => <DeleteDialog bots={bots} bot={bot} close={close} />)
      return [
        { label: 'Edit Profile…', icon: 'edit', disabled, run: () => showEditProfile(bots, bot) },
        { label: 'Duplicate…', icon: 'copy', disabled, run: () => askToDuplicate(bots, bot) },
        ...(bot.profile === 'default' ? [] : [{ label: 'Delete Profile…', icon: 'trash', danger: true, run: remove }]),
      ]
    },
  })
}

function askToDuplicate(bots: Bots, bot: Bot): void {
  const taken = new Set(bots.roster.bots.peek().map((other) => namesOf(other).name))
  const base = namesOf(bot).name.replace(/ \d+$/, '')
  let count = 2
  while (taken.has(`${base} ${count}`)) count++
  askForName(bots.services.overlays, {
    title: `Duplicate ${bot.title}`,
    label: 'Name of the copy',
    initial: `${base} ${count}`,
    action: 'Duplicate',
    save: async (name) => announce(bots, await duplicateBot(bots, bot, name)),
  })
}

function DeleteDialog({ bots, bot, close }: { bots: Bots; bot: Bot; close(): void }) {
  return (
    <FormDialog danger title={`Delete ${bot.title}?`} action="Delete" submit={() => deleteBot(bots, bot)} close={close}>
      <div class="mu-selectable">
        This deletes the profile <strong>{bot.profile}</strong>
        {bot.machine && ` on ${bot.machine}`} for good: its chats, memory, SOUL.md, skills, routines, settings and keys.
        Anything that it is doing now is stopped. Its rooms carry on without it.
      </div>
    </FormDialog>
  )
}
