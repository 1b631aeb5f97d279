import { useSignal } from '@preact/signals'
import { sameData } from '../../core/data'
import { oneLine } from '../../core/text'
import { Checkbox, Field, Select, TextArea, TextInput } from '../../ui/field'
import { FormDialog } from '../../ui/form-dialog'
import { leadOf } from '../addressing'
import type { Definition } from '../definition'
import type { Room } from '../room'
import { checkSettings, limitsFrom } from '../settings'
import type { RoomsUi } from './open-room'
import { type FormProps, MemberList, PictureField, StyleField } from './room-fields'

const LIMITS = [
  ['rounds', 'Rounds'],
  ['messages', 'Bot messages'],
  ['tokens', 'Token budget'],
] as const

export function showSettings(ui: RoomsUi, room: Room): void {
  room.services.overlays.dialog((close) => <Settings ui={ui} room={room} close={close} />)
}

export async function askToDelete({ rooms }: RoomsUi, room: Room): Promise<void> {
  const { name, group } = room.definition.peek()
  const sure = await room.services.overlays.confirm({
    title: group ? `Delete the history of ${name}?` : `Delete ${name}?`,
    body: `Its messages, files and settings are deleted for good. ${group ? 'The group and its' : 'Its'} bots stay.`,
    action: 'Delete',
    danger: true,
  })
  if (sure) await rooms.delete(room)
}

function Settings({ ui, room, close }: { ui: RoomsUi; room: Room; close(): void }) {
  const before = useSignal(room.definition.peek()).peek()
  const edited = useSignal(before)
  const typed = useSignal<Record<string, string>>({})
  const userName = useSignal(room.userName.peek())
  const form = edited.value
  const change: FormProps['change'] = (fields) => void (edited.value = { ...edited.peek(), ...fields })
  const props = { bots: room.bots, form, change }
  const limit = (key: (typeof LIMITS)[number][0]): string => typed.value[key] ?? String(before.limits[key] ?? '')

  // Only what the user changed is written, so that a change made elsewhere meanwhile is kept.
  const save = async (): Promise<void> => {
    const limits = limitsFrom(limit('rounds'), limit('messages'), limit('tokens'))
    const after: Definition = { ...form, name: oneLine(form.name), limits }
    const changes = Object.fromEntries(Object.entries(after).filter(([key, value]) => !sameData(value, before[key])))
    checkSettings(changes, userName.value)
    if (userName.value !== room.userName.peek()) await ui.rooms.userName.update(() => oneLine(userName.value))
    if (Object.keys(changes).length > 0) await room.configure(changes)
  }
  return (
    <FormDialog wide title="Room settings" action="Save" unsaved={!sameData(form, before)} submit={save} close={close}>
      <div class="mu-room-form">
        <div class="mu-stack">
          <Field label="Name" hint={form.group && 'This room has its group’s name and members.'}>
            <TextInput value={form.name} disabled={!!form.group} onValue={(name) => change({ name })} />
          </Field>
          <PictureField {...props} />
          <Field label="Purpose">
            <TextInput value={form.purpose} onValue={(purpose) => change({ purpose })} />
          </Field>
          <Field label="Shared notes" hint="Members read the purpose and the notes on every turn.">
            <TextArea rows={4} value={form.notes} onValue={(notes) => change({ notes })} />
          </Field>
          <Field label="Your name" hint="What bots call you, in every room.">
            <TextInput placeholder="You" value={userName.value} onValue={(name) => (userName.value = name)} />
          </Field>
          <Checkbox checked={!!form.pinned} onChange={(pinned) => change({ pinned })}>
            Pin to the top of the list
          </Checkbox>
        </div>
        <div class="mu-stack">
          <MemberList {...props} room={room} />
          <StyleField {...props} lacking={room.lacks('styles')} />
          {form.style === 'lead' && (
            <Field label="Lead">
              <Select
                value={leadOf(form) ?? ''}
                options={form.members
                  .filter((id) => !form.muted.includes(id))
                  .map((id) => ({ value: id, label: room.bots.roster.titleOf(id) }))}
                onChange={(lead) => change({ lead })}
              />
            </Field>
          )}
          <div class="mu-field">
            <div class="mu-row">
              {LIMITS.map(([key, label]) => (
                <Field key={key} label={label}>
                  <TextInput
                    inputMode="numeric"
                    placeholder={key === 'tokens' ? 'None' : ''}
                    disabled={!!room.lacks('limits')}
                    value={limit(key)}
                    onValue={(text) => (typed.value = { ...typed.value, [key]: text })}
                  />
                </Field>
              ))}
            </div>
            <div class="mu-muted">
              {room.lacks('limits') ?? 'What one message of yours may use before the room pauses.'}
            </div>
          </div>
        </div>
      </div>
    </FormDialog>
  )
}
