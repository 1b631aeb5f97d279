import type { ComponentChildren } from 'preact'
import { useState } from 'preact/hooks'
import { Button } from '../ui/button'
import { useUniqueId } from '../ui/unique-id'
import { BLOB, blobPicture, isBlob } from './blob'
import { Face } from './face'
import { COLOR_NAMES, COLORS, type Look, SHAPES } from './look'
import './look-picker.css'

const anySeed = (): string => Math.random().toString(36).slice(2, 8)

interface ChoicesProps {
  label: string
  values: readonly string[]
  chosen: string
  onChoose: (value: string) => void
  draw: (value: string) => ComponentChildren
}

/** Native radio buttons: one tab stop for the row, and the arrow keys choose. */
function Choices({ label, values, chosen, onChoose, draw }: ChoicesProps) {
  const group = useUniqueId()
  return (
    <div class="mu-looks" role="radiogroup" aria-label={label}>
      {values.map((value) => {
        const name = isBlob(value) ? 'blob face' : (COLOR_NAMES[value] ?? value)
        return (
          <label key={name} class="mu-look" title={name}>
            <input
              type="radio"
              name={group}
              aria-label={name}
              checked={value === chosen}
              onChange={() => onChoose(value)}
            />
            {draw(value)}
          </label>
        )
      })}
    </div>
  )
}

interface LookPickerProps {
  look: Look
  /** The profile name, which a blob face is drawn from. */
  seed: string
  onChange: (look: Look) => void
}

export function LookPicker({ look, seed, onChange }: LookPickerProps) {
  const blob = isBlob(look.shape)
  // A shape that only Bot Mode offers stays on offer, so that trying another does not lose it.
  const [first] = useState(look.shape)
  const blobs = blob ? [look.shape] : blobPicture(BLOB, seed) ? [isBlob(first) ? first : BLOB] : []
  const shapes = [...new Set([...SHAPES, ...(isBlob(first) ? [] : [first]), ...blobs])]
  return (
    <div class="mu-look-picker">
      <Choices
        label="Shape"
        values={shapes}
        chosen={look.shape}
        onChoose={(shape) => onChange({ ...look, shape })}
        draw={(shape) => <Face look={{ ...look, shape }} size={26} seed={seed} />}
      />
      {blob ? (
        <Button icon="refresh" kind="quiet" onClick={() => onChange({ ...look, shape: `${BLOB}:${anySeed()}` })}>
          Another blob
        </Button>
      ) : (
        <Choices
          label="Colour"
          values={COLORS}
          chosen={look.color.toLowerCase()}
          onChoose={(color) => onChange({ ...look, color })}
          draw={(color) => <span class="mu-swatch" style={{ backgroundColor: color }} />}
        />
      )}
    </div>
  )
}
