import { hashOf } from '../../avatars/look'
import { botId } from '../../bots/bot'
import { sameData } from '../../core/data'
import { oneLine } from '../../core/text'
import type { HostedRow, HostedState } from '../../gateway/hosted-rooms'
import { blankDefinition, type Definition, type Hosted } from '../definition'
import type { Definitions } from '../definitions'

type Home = Pick<Hosted, 'connection' | 'profile'>

/** Muster's own ids are used as they are. Bot Mode's are UUIDs, which fit once their dashes are gone. */
export function idOf({ room_id }: HostedRow): string {
  const plain = room_id.replaceAll('-', '')
  if (/^[a-z0-9]{1,32}$/.test(room_id) || /^[a-f0-9]{32}$/.test(plain)) return plain
  return `${plain
    .toLowerCase()
    .replace(/[^a-z0-9]/g, '')
    .slice(-24)}${hashOf(room_id).toString(36)}`
}

export function settingsOf(row: HostedRow, { connection, profile }: Home): Partial<Definition> {
  const members = row.members.map(({ member_id, profile, handle, display_name, target }) => ({
    id: member_id,
    // A bot lent by another gateway is not the local bot of that name.
    bot: botId(target?.peer_id ? `peer ${target.peer_id}` : connection, profile),
    handle,
    name: display_name || handle,
  }))
  const hosted = { connection, profile, room: row.room_id, members }
  return { name: oneLine(row.name), members: members.map(({ bot }) => bot), style: 'round', hosted }
}

/** Keeps this computer's copy of a hosted room's settings as the gateway has them, so that it is listed when offline. */
export async function remember(definitions: Definitions, home: Home, row: HostedRow, context?: HostedState['context']) {
  const id = idOf(row)
  const known = definitions.all.peek().get(id)
  if (known && (known.deleted || !known.hosted)) return
  if (row.disbanded_at) return known && definitions.delete(known)
  const settings = { ...settingsOf(row, known?.hosted ?? home), ...context }
  if (!sameData(known, { ...known, ...settings })) await definitions.save(blankDefinition(id), () => settings)
}
