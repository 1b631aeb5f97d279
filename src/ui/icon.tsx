import './base.css'
import './icon.css'

/** One of Desktop's codicons. Screen readers skip it, so the control around it needs a label. */
export function Icon({ name, spin }: { name: string; spin?: boolean }) {
  return <i class={`mu-icon codicon codicon-${name}${spin ? ' mu-spin' : ''}`} aria-hidden="true" />
}
