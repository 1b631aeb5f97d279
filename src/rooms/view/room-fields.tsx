import type { Bot, BotId } from '../../bots/bot'
import { BotFace } from '../../bots/bot-face'
import type { Bots } from '../../bots/bots'
import { useAction } from '../../ui/action'
import { Button, IconButton } from '../../ui/button'
import { Field, Select, TextInput } from '../../ui/field'
import { scalePicture } from '../../ui/picture'
import { pickFiles } from '../../ui/transfer'
import type { Definition } from '../definition'
import { STYLES } from '../engine/entries'
import type { Room } from '../room'
import { toggled } from '../settings'
import { STYLE_WORDS } from '../wording'
import { RoomPicture } from './room-picture'
import './room-fields.css'

export interface FormProps {
  bots: Bots
  form: Definition
  change(fields: Partial<Definition>): void
}

/** Tiny, because every roster read carries it. */
const PICTURE_PX = 48

export const labelOf = ({ title, machine }: Bot): string => (machine ? `${title} · ${machine}` : title)

export function StyleField({ form, change, lacking }: FormProps & { lacking?: string }) {
  return (
    <Field label="Style" hint={lacking ?? STYLE_WORDS[form.style][1]}>
      <Select
        value={form.style}
        disabled={!!lacking}
        options={STYLES.map((value) => ({ value, label: STYLE_WORDS[value][0] }))}
        onChange={(style) => change({ style })}
      />
    </Field>
  )
}

export function PictureField({ bots, form, change }: FormProps) {
  const { picture = '' } = form
  const choosing = useAction(async () => {
    const [file] = await pickFiles('image/*')
    if (file) change({ picture: await scalePicture(file, PICTURE_PX, true) })
  })
  return (
    <Field label="Picture" error={choosing.error}>
      <div class="mu-row">
        <RoomPicture bots={bots} room={form} />
        <TextInput
          placeholder="An emoji"
          value={picture.startsWith('data:') ? '' : picture}
          onValue={(text) => change({ picture: [...new Intl.Segmenter().segment(text.trim())].at(-1)?.segment })}
        />
        <Button onClick={() => choosing.run()}>Choose…</Button>
        {picture && <IconButton icon="close" label="Remove picture" onClick={() => change({ picture: undefined })} />}
      </div>
    </Field>
  )
}

/** It lists the seats, not the roster, so a member whose machine is out of reach keeps its place. */
export function MemberList({ bots, form, change, room }: FormProps & { room: Room }) {
  const { members, muted } = form
  const fixed = room.lacks('members')
  const others = bots.roster.bots.value.filter(({ id }) => !members.includes(id))
  const move = (id: BotId, to: number): void => {
    if (members[to]) change({ members: toggled(members, id).toSpliced(to, 0, id) })
  }
  return (
    <fieldset class="mu-field mu-room-seats">
      <legend>Members, in speaking order</legend>
      <ul>
        {members.map((id, at) => {
          const bot = bots.roster.byId.value.get(id)
          const name = bot ? labelOf(bot) : `${bots.roster.titleOf(id)} (offline)`
          const control = (icon: string, label: string, lacking: string | undefined, run: () => void) => (
            <IconButton icon={icon} label={label} title={lacking ?? label} disabled={!!lacking} onClick={run} />
          )
          const silent = muted.includes(id)
          return (
            <li key={id} class="mu-row">
              <BotFace bots={bots} id={id} size={20} still />
              <span class="mu-clip mu-grow">
                {name} {silent && <span class="mu-muted">muted</span>}
              </span>
              {control('arrow-up', `Move ${name} up`, fixed, () => move(id, at - 1))}
              {control('arrow-down', `Move ${name} down`, fixed, () => move(id, at + 1))}
              {control(silent ? 'mute' : 'unmute', `${silent ? 'Unmute' : 'Mute'} ${name}`, room.lacks('mute'), () =>
                change({ muted: toggled(muted, id) }),
              )}
              {!form.group &&
                control('close', `Remove ${name}`, fixed, () =>
                  change({ members: toggled(members, id), muted: muted.filter((other) => other !== id) }),
                )}
            </li>
          )
        })}
      </ul>
      {fixed && <div class="mu-muted">{fixed}</div>}
      {!fixed && !form.group && others.length > 0 && (
        <Button
          icon="add"
          aria-haspopup="menu"
          onClick={(event) =>
            bots.services.overlays.menu(
              event.currentTarget,
              others.map((bot) => ({ label: labelOf(bot), run: () => change({ members: [...members, bot.id] }) })),
            )
          }
        >
          Add a member
        </Button>
      )}
    </fieldset>
  )
}
