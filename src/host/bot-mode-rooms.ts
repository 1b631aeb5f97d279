const ROOMS = 'hermes.plugin.hermes-bots.group-chats'

/** The rooms that Bot Mode keeps in this Desktop's local storage, unchecked. Muster never writes there. */
export function readBotModeRooms(): unknown {
  return JSON.parse(localStorage.getItem(ROOMS) ?? '{}')
}
