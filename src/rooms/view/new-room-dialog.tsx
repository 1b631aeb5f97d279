import { useSignal } from '@preact/signals'
import type { BotId } from '../../bots/bot'
import { BotFace } from '../../bots/bot-face'
import { clip, fold, listOf } from '../../core/text'
import { Checkbox, Field, TextInput } from '../../ui/field'
import { FormDialog } from '../../ui/form-dialog'
import { blankDefinition, type Definition, MAX_MEMBERS, MAX_ROOM_NAME } from '../definition'
import { checkSettings, toggled } from '../settings'
import type { RoomsUi } from './open-room'
import { labelOf, StyleField } from './room-fields'

/** With fewer, the whole list is in view. */
const SEARCH_FROM = 8

export function showNewRoom(ui: RoomsUi, members: BotId[] = []): void {
  const { desktop, overlays } = ui.rooms.bots.services
  if (desktop.lacksRooms) desktop.toast({ kind: 'warning', message: desktop.lacksRooms })
  else overlays.dialog((close) => <NewRoom ui={ui} first={members} close={close} />)
}

function NewRoom({ ui, first, close }: { ui: RoomsUi; first: BotId[]; close(): void }) {
  const { rooms } = ui
  const { bots } = rooms
  const edited = useSignal<Definition>({ ...blankDefinition('new'), members: first })
  /** What each extension last asked for. */
  const options = useSignal<Partial<Definition>[]>([])
  const search = useSignal('')
  const form = edited.value
  const { members, purpose, style } = form
  const change = (fields: Partial<Definition>): void => void (edited.value = { ...edited.peek(), ...fields })
  const all = bots.roster.bots.value
  const offered = all.filter((bot) => fold(`${labelOf(bot)} ${bot.profile}`).includes(fold(search.value)))
  const suggested = clip(listOf(members.map((id) => bots.roster.titleOf(id))), MAX_ROOM_NAME)
  const create = async (): Promise<void> => {
    checkSettings({ members, purpose })
    const settings = { name: form.name.trim() || suggested, members, purpose, style }
    const room = await rooms.create(Object.assign(settings, ...options.value))
    close()
    ui.open(room)
  }
  return (
    <FormDialog title="New room" action="Create room" unsaved={purpose !== ''} submit={create} close={close}>
      <Field label="Name">
        <TextInput placeholder={suggested} value={form.name} onValue={(name) => change({ name })} />
      </Field>
      <fieldset class="mu-field mu-room-seats">
        <legend>
          Members · <span class="mu-muted">{`${members.length} chosen; a room seats 2 to ${MAX_MEMBERS}`}</span>
        </legend>
        {all.length >= SEARCH_FROM && (
          <TextInput
            aria-label="Search bots"
            placeholder="Search bots"
            value={search.value}
            onValue={(text) => (search.value = text)}
            onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
          />
        )}
        <ul>
          {offered.map((bot) => (
            <li key={bot.id}>
              <Checkbox
                checked={members.includes(bot.id)}
                onChange={() => change({ members: toggled(members, bot.id) })}
              >
                <BotFace bots={bots} id={bot.id} size={20} still />
                <span class="mu-clip">{labelOf(bot)}</span>
              </Checkbox>
            </li>
          ))}
        </ul>
      </fieldset>
      <Field label="Purpose">
        <TextInput placeholder="Optional" value={purpose} onValue={(purpose) => change({ purpose })} />
      </Field>
      <StyleField bots={bots} form={form} change={change} />
      {rooms.extensions.value.map(
        ({ NewRoomOption }, at) =>
          NewRoomOption && (
            <NewRoomOption
              key={NewRoomOption}
              members={members}
              onChange={(settings) => void (options.peek()[at] = settings)}
            />
          ),
      )}
    </FormDialog>
  )
}
