import { oneLine } from '../core/text'

/** A gateway's preview is one line, cut anywhere, so a Markdown parser would leave most of these marks standing. */
const MARKS = new RegExp(
  [
    /```\w*|`(?<code>[^`]*)`?|\\(?<escaped>[*_#`[\]])/,
    /!?\[(?<label>[^\]]*)\]\([^)]*\)?/,
    /(?<![\w*])(?<mark>\*{1,3}|_{1,3}|~~)(?=[^\s*_])(?<inner>.+?)(?<=\S)\k<mark>(?!\w)/,
    /(?<!\w)\*\*(?=\S)|(?<=^|\s)#{2,6} |^(?:[#>*+-] )+|(?<!\S)[|:-]*---[|:-]*(?!\S)/,
  ]
    .map((part) => part.source)
    .join('|'),
  'g',
)
const FROM_BOT = /^Message from 🤖 ?(.*?) ?\(@([^)]+)\): ?/u
/** The note that Hermes hides at the end of a message, or as much of its heading as the preview has. */
const ATTACHED = / --- Att(?:ached Context ---.*|[\w -]{0,17}(?:\.{3}|…)?)$/
const LONGEST = 300

function withoutMarks(text: string): string {
  return text.replace(MARKS, (...match) => {
    const { code, escaped, label, inner } = match.at(-1) as Record<string, string | undefined>
    const nested = label ?? inner
    return code ?? escaped ?? (nested ? withoutMarks(nested) : '')
  })
}

/** The start of a message as plain text. One that a teammate sent reads "Ada: …". */
export function plainPreview(message: string, titleOf?: (handle: string) => string | undefined): string {
  const text = oneLine(message.slice(0, LONGEST)).replace(ATTACHED, '')
  const [prefix = '', name, handle] = FROM_BOT.exec(text) ?? []
  const body = oneLine(withoutMarks(text.slice(prefix.length)))
  return handle ? `${titleOf?.(handle) ?? (name || handle)}: ${body}` : body
}
