import { useSignal } from '@preact/signals'
import { AvatarEditor } from '../../avatars/avatar-editor'
import { COLORS, defaultLook, hashOf } from '../../avatars/look'
import { listOf, oneLine } from '../../core/text'
import { SWITCHED } from '../../gateway/setup'
import { Checkbox, Field, Select, TextInput } from '../../ui/field'
import { FormDialog } from '../../ui/form-dialog'
import { Notice } from '../../ui/notice'
import type { Bots } from '../bots'
import { profileNameFor, profileNameProblem } from '../profile-name'
import { announce, type BotDesign, type BotDraft, createBot } from './create-bot'
import { Fold, IdentityFields, SoulField } from './form'
import { ModelPicker } from './model-picker'
import { soulOf } from './persona'
import { templatesOf } from './templates'

export function showNewAgent(bots: Bots, design?: BotDesign): void {
  bots.services.overlays.dialog((close) => <NewAgentDialog bots={bots} design={design} close={close} />)
}

function NewAgentDialog({ bots, design, close }: { bots: Bots; design?: BotDesign; close(): void }) {
  const { roster, chats } = bots
  const draft = useSignal<Partial<BotDraft>>(design ?? {})
  const template = useSignal<{ label: string; design?: BotDesign }>({ label: '', design })
  const edit = (change: Partial<BotDraft>): void => {
    draft.value = { ...draft.value, ...change }
  }
  const { name = '', title = '', description = '', soul = '', startFrom = 'default', model, ...chosen } = draft.value

  const machines = roster.machines.value
  const machine = roster.machine(chosen.connectionId ?? '') ?? machines[0]
  const connection = machine?.connection
  const sending = useSignal<string[] | undefined>(undefined)
  // The list gains the new profile while it is being made, which must not look like a clash.
  const taken = sending.value ?? (machine?.profiles.value ?? []).map((row) => row.name)
  const named = name.trim() !== ''
  const profile = chosen.profile ?? (named ? profileNameFor(name, taken) : '')
  const problem = named || profile ? profileNameProblem(profile, taken) : undefined
  const look = chosen.look ?? {
    shape: defaultLook(profile).shape,
    color: COLORS[hashOf(profile) % COLORS.length] ?? '',
  }
  const lacking = connection ? connection.lacks('profiles') : 'Hermes is not connected yet.'

  const create = async (): Promise<void> => {
    sending.value = taken
    const full = { ...draft.value, name, connectionId: connection?.id ?? '', profile, look }
    const created = await createBot(bots, full, { warm: true }).finally(() => (sending.value = undefined))
    close()
    announce(bots, created)
    void chats.open(created.bot)
  }

  const templates = templatesOf(bots)
  const given = template.value.design
  /** What the user has entered stays. */
  const chooseTemplate = (label: string): void => {
    const entered = Object.entries(draft.value).filter(([key, it]) => it && it !== given?.[key as keyof BotDesign])
    template.value = templates.find((known) => known.label === label) ?? { label }
    draft.value = { ...template.value.design, ...Object.fromEntries(entered) }
  }
  const switched = (on: boolean): string[] =>
    SWITCHED.flatMap((part) => Object.entries(chosen[part] ?? {})).flatMap(([it, state]) => (state === on ? [it] : []))
  const sources = roster.bots.value.filter((bot) => bot.connectionId === connection?.id)

  return (
    <FormDialog
      title="New Agent"
      action="Create"
      submit={create}
      disabled={!named || Boolean(problem || lacking) || model?.model === ''}
      unsaved={
        soul !== (given?.soul ?? '') || description !== (given?.description ?? '') || chosen.picture !== given?.picture
      }
      close={close}
    >
      <IdentityFields value={{ name, title, description }} onChange={edit} />
      <div class="mu-pair">
        <Field label="Profile name" error={problem} hint={`Its name in Hermes${profile && `: @${profile}`}`}>
          <TextInput
            value={profile}
            spellcheck={false}
            onValue={(typed) => edit({ profile: typed.trim().toLowerCase() })}
          />
        </Field>
        {connection && machines.length > 1 && (
          <Field label="Machine">
            <Select
              value={connection.id}
              options={machines.map(({ connection: { id, transport } }) => ({ value: id, label: transport.label }))}
              onChange={(connectionId) => edit({ connectionId, startFrom: undefined, model: undefined })}
            />
          </Field>
        )}
        {templates.length > 0 && (
          <Field label="Template">
            <Select
              value={template.value.label}
              options={[{ value: '', label: 'None' }, ...templates.map(({ label }) => ({ value: label, label }))]}
              onChange={chooseTemplate}
            />
          </Field>
        )}
      </div>
      {lacking || !connection ? (
        <Notice tone="warning">{lacking}</Notice>
      ) : (
        <>
          <AvatarEditor
            {...chosen}
            connection={connection}
            look={look}
            seed={profile}
            subject={`${name} ${title} ${description}`}
            onChange={edit}
          />
          <Fold label="Advanced" open={given && true}>
            <Field
              label="Clone"
              hint="It gets that bot’s settings, keys and skills, but not its memory or its SOUL.md."
            >
              <Select
                value={startFrom}
                options={sources.map((bot) => ({ value: bot.profile, label: `${bot.title} (${bot.profile})` }))}
                onChange={(source) => edit({ startFrom: source })}
              />
            </Field>
            <ModelPicker
              connection={connection}
              value={model}
              unpinned="As in the cloned bot"
              onChange={(picked) => edit({ model: picked })}
            />
            <SoulField
              value={soul}
              hint="Its personality and standing orders. Left empty, it is written from the fields above."
              placeholder={named ? soulOf(oneLine(name), oneLine(title), description.trim()) : ''}
              onValue={(text) => edit({ soul: text })}
            />
            <Checkbox
              checked={Boolean(chosen.withoutBundledSkills)}
              onChange={(skip) => edit({ withoutBundledSkills: skip })}
            >
              Skip the bundled skills
            </Checkbox>
            {[true, false].map(
              (on) =>
                switched(on).length > 0 && (
                  <Notice key={on} tone="info">
                    The template switches {on ? 'on' : 'off'} {listOf(switched(on))}.
                  </Notice>
                ),
            )}
          </Fold>
        </>
      )}
    </FormDialog>
  )
}
