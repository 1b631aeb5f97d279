import { useSignal } from '@preact/signals'
import { useRef } from 'preact/hooks'
import type { Connection } from '../gateway/connection'
import { generatePicture, readPet } from '../gateway/pictures'
import { useAction } from '../ui/action'
import { Button } from '../ui/button'
import { Field, TextInput } from '../ui/field'
import { onEnter } from '../ui/keys'
import { useLoaded } from '../ui/loaded'
import { Notice } from '../ui/notice'
import { Face } from './face'
import type { Look } from './look'
import { LookPicker } from './look-picker'
import { PetPicker } from './pet-picker'
import { toAvatar } from './picture'
import './avatar-editor.css'

export interface Avatar {
  look: Look
  picture?: string | null
  /** A slug. */
  pet?: string | null
}

interface AvatarEditorProps extends Avatar {
  connection: Connection
  seed: string
  /** Who the bot is, for a portrait that the user does not describe. */
  subject: string
  onChange(change: Partial<Avatar>): void
}

export function AvatarEditor({ connection, seed, subject, look, picture, pet, onChange }: AvatarEditorProps) {
  const panel = useSignal<'portrait' | 'pet' | undefined>(undefined)
  const wish = useSignal('')
  const files = useRef<HTMLInputElement>(null)
  const petPicture = useLoaded(async () => (pet ? readPet(connection, pet) : undefined), pet)
  const take = useAction(async (source: () => Blob | Promise<string>) => {
    onChange({ picture: await toAvatar(await source()) })
  })
  const generate = (): void => {
    const who = wish.value.trim() || `a friendly character who stands for this assistant: ${subject}`
    take.run(() =>
      generatePicture(
        connection,
        `A square profile picture of ${who}. Centred, on a plain background, with no lettering.`,
      ),
    )
  }
  const upload = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    const file = input.files?.[0]
    if (file) take.run(() => file)
    input.value = ''
  }
  const opener = (name: 'portrait' | 'pet', label: string) => (
    <Button
      aria-expanded={panel.value === name}
      onClick={() => (panel.value = panel.value === name ? undefined : name)}
    >
      {label}
    </Button>
  )
  return (
    <>
      <div class="mu-row mu-avatar">
        <Face look={look} picture={picture ?? undefined} pet={petPicture.value} size={56} seed={seed} />
        {picture ? (
          <Button onClick={() => onChange({ picture: null })}>Remove picture</Button>
        ) : (
          <LookPicker look={look} seed={seed} onChange={(picked) => onChange({ look: picked })} />
        )}
      </div>
      <div class="mu-row mu-avatar-actions">
        <input ref={files} type="file" accept="image/*,.heic,.heif" hidden onChange={upload} />
        <Button onClick={() => files.current?.click()}>Upload picture…</Button>
        {opener('portrait', 'Portrait…')}
        {opener('pet', 'Pet…')}
        {pet && <Button onClick={() => onChange({ pet: null })}>Remove pet</Button>}
      </div>
      {panel.value === 'portrait' && (
        <Field label="Describe the portrait" hint="Optional. It uses Hermes’ image generator.">
          <div class="mu-row">
            <TextInput value={wish.value} onValue={(text) => (wish.value = text)} onKeyDown={onEnter(generate)} />
            <Button busy={take.busy} onClick={generate}>
              Generate
            </Button>
          </div>
        </Field>
      )}
      {panel.value === 'pet' && <PetPicker connection={connection} onChoose={(slug) => onChange({ pet: slug })} />}
      {(take.error || petPicture.error) && <Notice tone="error">{take.error || petPicture.error}</Notice>}
    </>
  )
}
