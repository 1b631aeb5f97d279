import { useSignal } from '@preact/signals'
import { fold } from '../core/text'
import type { Connection } from '../gateway/connection'
import { listPets, type Pet, readPet } from '../gateway/pictures'
import { Field, TextInput } from '../ui/field'
import { onEnter } from '../ui/keys'
import { useLoaded } from '../ui/loaded'
import { Notice } from '../ui/notice'

/** The gateway downloads a sheet of sprites for each pet that it has not shown before. */
const SHOWN = 6

interface PetPickerProps {
  connection: Connection
  onChoose(slug: string): void
}

export function PetPicker({ connection, onChoose }: PetPickerProps) {
  const installed = useLoaded(() => listPets(connection, true), connection)
  const gallery = useLoaded(() => listPets(connection, false), connection)
  const typed = useSignal('')
  const search = useSignal('')
  const pets = new Map([...(installed.value ?? []), ...(gallery.value ?? [])].map((pet) => [pet.slug, pet]))
  const found = [...pets.values()].filter(({ slug, displayName }) =>
    fold(`${displayName} ${slug}`).includes(search.value),
  )
  const none = pets.size ? 'No pet has that name.' : 'There are no pets. The gallery needs Hermes to be online.'
  const hint =
    found.length > SHOWN
      ? `${SHOWN} of ${found.length}. Type a name and press Enter.`
      : !found.length && (gallery.value ? none : 'Loading…')
  return (
    <>
      <Field label="Find a pet" hint={!gallery.error && hint}>
        <TextInput
          value={typed.value}
          onValue={(text) => (typed.value = text)}
          onKeyDown={onEnter(() => (search.value = fold(typed.value)))}
        />
      </Field>
      <div class="mu-pets">
        {found.slice(0, SHOWN).map((pet) => (
          <PetChoice key={pet.slug} pet={pet} connection={connection} onChoose={onChoose} />
        ))}
      </div>
      {gallery.error && (
        <Notice tone="error" action={{ label: 'Retry', run: gallery.reload }}>
          {gallery.error}
        </Notice>
      )}
    </>
  )
}

function PetChoice({ pet, connection, onChoose }: PetPickerProps & { pet: Pet }) {
  const { value, error } = useLoaded(() => readPet(connection, pet.slug, pet.spritesheetUrl))
  const name = pet.displayName || pet.slug
  return (
    <button type="button" class="mu-look" title={error ?? name} onClick={() => onChoose(pet.slug)}>
      {value && <img src={value} alt="" />}
      <span class="mu-clip">{name}</span>
    </button>
  )
}
