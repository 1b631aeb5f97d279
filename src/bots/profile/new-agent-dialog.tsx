import { useSignal } from '@preact/signals'
import { Face } from '../../avatars/face'
import { COLORS, defaultLook, hashOf, type Look } from '../../avatars/look'
import { LookPicker } from '../../avatars/look-picker'
import { useAction } from '../../ui/action'
import { Button } from '../../ui/button'
import { Dialog } from '../../ui/dialog'
import { Field, Select, TextInput } from '../../ui/field'
import { Notice } from '../../ui/notice'
import type { Bots } from '../bots'
import { profileNameFor, profileNameProblem } from '../profile-name'
import { createBot } from './create-bot'

const MAX_NAME = 80
const MAX_DESCRIPTION = 2000

export function showNewAgent(bots: Bots): void {
  bots.services.overlays.dialog((close) => <NewAgentDialog bots={bots} close={close} />)
}

function NewAgentDialog({ bots, close }: { bots: Bots; close: () => void }) {
  const { roster, chats, services } = bots
  const form = useSignal({ name: '', title: '', description: '' })
  const chosen = useSignal<{ profile?: string; look?: Look; connectionId?: string }>({})
  const edit = (change: Partial<typeof form.value>): void => {
    form.value = { ...form.value, ...change }
  }
  const choose = (change: typeof chosen.value): void => {
    chosen.value = { ...chosen.value, ...change }
  }

  const machines = roster.machines.value
  const machine = roster.machine(chosen.value.connectionId ?? '') ?? machines[0]
  const create = useAction(async () => {
    if (!machine) throw new Error('Hermes is not connected yet.')
    const draft = { ...form.value, connectionId: machine.connection.id, profile, look }
    chosen.value = { ...chosen.value, profile }
    const { bot, problems } = await createBot(bots, draft, { warm: true })
    close()
    for (const message of problems)
      services.desktop.toast({ kind: 'warning', title: `${bot.title} was created`, message })
    void chats.open(bot)
  })

  const taken = create.busy ? [] : (machine?.profiles.value ?? []).map((row) => row.name)
  const named = form.value.name.trim() !== ''
  const profile = chosen.value.profile ?? (named ? profileNameFor(form.value.name, taken) : '')
  const problem = named || profile ? profileNameProblem(profile, taken) : undefined
  const look = chosen.value.look ?? {
    shape: defaultLook(profile).shape,
    color: COLORS[hashOf(profile) % COLORS.length] ?? '',
  }
  const lacking = machine?.connection.lacks('profiles')

  const footer = (
    <>
      <Button kind="quiet" onClick={close}>
        Cancel
      </Button>
      <Button kind="primary" type="submit" busy={create.busy} disabled={!named || Boolean(problem || lacking)}>
        Create
      </Button>
    </>
  )
  return (
    <Dialog title="New Agent" onClose={close} onSubmit={create.run} footer={footer}>
      <Field label="Name">
        <TextInput value={form.value.name} maxLength={MAX_NAME} onValue={(name) => edit({ name })} />
      </Field>
      <Field label="Title" hint="Optional. What it does, such as Researcher.">
        <TextInput value={form.value.title} maxLength={MAX_NAME} onValue={(title) => edit({ title })} />
      </Field>
      <Field label="Description">
        <TextInput
          value={form.value.description}
          maxLength={MAX_DESCRIPTION}
          onValue={(description) => edit({ description })}
        />
      </Field>
      <Field
        label="Profile name"
        error={problem}
        hint={`Its name in Hermes${profile && `, and its handle: @${profile}`}`}
      >
        <TextInput
          value={profile}
          spellcheck={false}
          onValue={(typed) => choose({ profile: typed.trim().toLowerCase() })}
        />
      </Field>
      {machine && machines.length > 1 && (
        <Field label="Machine">
          <Select
            value={machine.connection.id}
            options={machines.map(({ connection }) => ({ value: connection.id, label: connection.transport.label }))}
            onChange={(connectionId) => choose({ connectionId })}
          />
        </Field>
      )}
      <div class="mu-row">
        <Face look={look} size={40} seed={profile} />
        <LookPicker look={look} onChange={(picked) => choose({ look: picked })} />
      </div>
      {lacking && <Notice tone="warning">{lacking}</Notice>}
      {create.error && <Notice tone="error">{create.error}</Notice>}
    </Dialog>
  )
}
