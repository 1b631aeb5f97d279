import { useSignal } from '@preact/signals'
import { AvatarEditor } from '../../avatars/avatar-editor'
import { sameData } from '../../core/data'
import { readSetup, SWITCHED } from '../../gateway/setup'
import { Checkbox } from '../../ui/field'
import { FormDialog } from '../../ui/form-dialog'
import { useLoaded } from '../../ui/loaded'
import { Notice } from '../../ui/notice'
import type { Bot } from '../bot'
import type { Bots } from '../bots'
import { changeBot, problemsIn, readPicture } from './change-bot'
import { changeFor, type Edits, identityOf } from './edits'
import { Fold, IdentityFields, SoulField } from './form'
import { ModelPicker } from './model-picker'
import { SwitchList } from './switch-list'

export function showEditProfile(bots: Bots, bot: Bot): void {
  bots.services.overlays.dialog((close) => <EditDialog bots={bots} opened={bot} close={close} />)
}

function EditDialog({ bots, opened, close }: { bots: Bots; opened: Bot; close(): void }) {
  const { roster } = bots
  const bot = roster.byId.value.get(opened.id) ?? opened
  const connection = roster.connectionOf(bot)
  const { value: setup, error, reload } = useLoaded(() => readSetup(connection, bot.profile))
  const picture = useLoaded(() => readPicture(bots, bot), bot.meta.own.pictureAt)
  const edits = useSignal<Edits>({})
  const reword = useSignal(true)
  /** Who the stored SOUL.md speaks of. */
  const before = useSignal(identityOf(opened))
  const edit = (change: Edits): void => {
    edits.value = { ...edits.value, ...change }
  }

  const shown = { ...identityOf(bot), look: bot.look, picture: picture.value, pet: bot.meta.own.pet, ...edits.value }
  const plain = changeFor(bot, setup, edits.value)
  const reworded = changeFor(bot, setup, edits.value, before.value)
  const soulAfter = ({ soul }: typeof plain): unknown =>
    typeof soul === 'function' && setup ? soul(setup.soul) : (soul ?? setup?.soul)
  const stale = soulAfter(plain) !== soulAfter(reworded) || plain.description !== reworded.description
  const change = reword.value ? reworded : plain
  const unsaved = !sameData(change, {})

  const save = async (): Promise<void> => {
    const failed = await changeBot(bots, bot, change)
    if (sameData(failed, {})) return
    // What was saved now matches what is stored, so saving again sends only the rest.
    await reload()
    if (!failed.picture) edit({ picture: undefined })
    if (!failed.soul && change.soul) {
      edit({ soul: undefined })
      before.value = { ...identityOf(bot), ...change.names, description: change.description ?? shown.description }
    }
    throw new Error(problemsIn(failed).join('\n'))
  }

  return (
    <FormDialog
      title={`Edit ${opened.title}`}
      action="Save"
      submit={save}
      disabled={!shown.name.trim() || change.model?.model === ''}
      unsaved={unsaved}
      close={close}
    >
      <IdentityFields value={shown} onChange={edit} />
      {stale && (
        <Checkbox checked={reword.value} onChange={(on) => (reword.value = on)}>
          Also reword its SOUL.md and description to match
        </Checkbox>
      )}
      <AvatarEditor
        {...shown}
        picture={shown.picture === undefined ? picture.value : shown.picture}
        connection={connection}
        seed={bot.profile}
        subject={`${shown.name} ${shown.title} ${shown.description}`}
        onChange={edit}
      />
      {picture.error && <Notice tone="error">Could not read its picture: {picture.error}</Notice>}
      <Fold label="Advanced">
        {error && (
          <Notice tone="error" action={{ label: 'Retry', run: reload }}>
            {error}
          </Notice>
        )}
        {setup ? (
          <>
            <ModelPicker
              connection={connection}
              value={shown.model ?? setup.model}
              onChange={(model) => edit({ model })}
            />
            <SoulField
              value={shown.soul ?? setup.soul}
              hint="A change reaches its Bot Chat and new conversations."
              onValue={(soul) => edit({ soul })}
            />
            {SWITCHED.map((part) => (
              <SwitchList
                key={part}
                part={part}
                stored={setup[part]}
                wanted={shown[part]}
                onChange={(wanted) => edit({ [part]: wanted })}
              />
            ))}
          </>
        ) : (
          !error && <span class="mu-muted">Loading…</span>
        )}
      </Fold>
    </FormDialog>
  )
}
