import { nanoid } from 'nanoid/non-secure'
import type { ComponentChildren } from 'preact'
import { useState } from 'preact/hooks'
import { Face } from './face'
import { COLOR_NAMES, COLORS, type Look, SHAPES } from './look'
import './look-picker.css'

interface ChoicesProps {
  label: string
  values: readonly string[]
  chosen: string
  onChoose: (value: string) => void
  draw: (value: string) => ComponentChildren
}

/** Native radio buttons: one tab stop for the row, and the arrow keys choose. */
function Choices({ label, values, chosen, onChoose, draw }: ChoicesProps) {
  const [group] = useState(() => nanoid())
  return (
    <div class="mu-looks" role="radiogroup" aria-label={label}>
      {values.map((value) => {
        const name = COLOR_NAMES[value] ?? value
        return (
          <label key={value} class="mu-look" title={name}>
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

export function LookPicker({ look, onChange }: { look: Look; onChange: (look: Look) => void }) {
  return (
    <div class="mu-look-picker">
      <Choices
        label="Shape"
        values={SHAPES}
        chosen={look.shape}
        onChoose={(shape) => onChange({ ...look, shape })}
        draw={(shape) => <Face look={{ ...look, shape }} size={28} seed={shape} />}
      />
      <Choices
        label="Colour"
        values={COLORS}
        chosen={look.color.toLowerCase()}
        onChoose={(color) => onChange({ ...look, color })}
        draw={(color) => <span class="mu-swatch" style={{ backgroundColor: color }} />}
      />
    </div>
  )
}
