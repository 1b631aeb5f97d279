import { closeBeforeDeleting } from '../../gateway/live-sessions'
import { deleteWithCli } from '../../gateway/profile-files'
import { deleteInDesktop } from '../../host/delete-profile'
import { type Bot, type BotId, splitBotId } from '../bot'
import type { Bots } from '../bots'

export const DELETED = 'bot deleted'

/** Any turn that the bot is in is stopped. */
export async function deleteBot(bots: Bots, bot: Bot): Promise<void> {
  const { id, connectionId, profile } = bot
  if (profile === 'default') throw new Error('Hermes’ own profile cannot be deleted.')
  const { desktop, windows } = bots.services
  const connection = bots.roster.connectionOf(bot)
  const exists = async (): Promise<boolean> => (await connection.profiles.list()).some(({ name }) => name === profile)
  const remove = async (): Promise<void> => {
    await closeBeforeDeleting(connection, profile)
    if (!(await deleteInDesktop(desktop, connectionId, profile))) await deleteWithCli(connection, profile)
  }
  // A room may call on the bot in the moment before it goes, and that conversation makes the folder anew.
  await windows.exclusively(`delete ${id}`, async () => {
    for (let attempt = 0; await exists(); attempt++) {
      if (attempt === 3) throw new Error('Something keeps making its profile anew. Stop its work and try again.')
      await remove()
      await connection.sessions.closeAll(profile)
    }
  })
  forgetBot(bots, id)
  windows.tell(DELETED, id)
  bots.deleted.emit(id)
}

export function forgetBot({ roster }: Bots, id: BotId): void {
  const { connectionId, profile } = splitBotId(id)
  const machine = roster.machine(connectionId)
  machine?.remove(profile)
  void machine?.connection.sessions.closeAll(profile)
}
