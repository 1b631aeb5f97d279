import { sameData } from '../core/data'
import { lookalikeAt } from './markdown-habits'
import { type Block, lexMarkdown, MAX_MARKDOWN_LENGTH } from './prose'

/** A last line of markers alone could still become a fence, list, rule or heading, so it waits. */
function dropUndecidedLine(text: string): string {
  const start = text.lastIndexOf('\n') + 1
  return /^[-=*_`~#>+ ]*$/.test(text.slice(start)) ? text.slice(0, start) : text
}

/** Closes what is still open on the last line, so that text appears in the style that it will keep. */
function closeOpenMarks(text: string): string {
  const start = text.lastIndexOf('\n') + 1
  let line = text.slice(start).replace(/!?\[([^[\]]{0,300})\]\([^()\s]{0,2000}$/, '$1')
  const open: string[] = []
  for (const { 0: mark, index } of line.matchAll(/\\.|`+|\*+|~+|_+/g)) {
    const top = open.at(-1)
    const before = line[index - 1] ?? ' '
    const after = line[index + mark.length]
    if (mark === top) open.pop()
    else if (top?.[0] === '`' || mark[0] === '\\' || lookalikeAt(line, index)) continue
    else if (after === undefined) line = line.slice(0, index)
    else if (mark[0] === '`' || (mark !== '~' && /\S/.test(after) && !/[a-z\d/]/i.test(before))) open.push(mark)
  }
  return text.slice(0, start) + (open.length ? line.trimEnd() + open.reverse().join('') : line)
}

/** Lexes a growing text. Blocks that can no longer change are kept, as the same objects, and are not read again. */
export function createStreamLexer(): (text: string) => Block[] {
  let settled: Block[] = []
  let settledText = ''
  return (source) => {
    if (source.length > MAX_MARKDOWN_LENGTH) return lexMarkdown(source)
    const text = source.replace(/\r\n?/g, '\n')
    if (!text.startsWith(settledText)) [settled, settledText] = [[], '']
    const tail = dropUndecidedLine(text.slice(settledText.length))
    let blocks = lexMarkdown(tail)
    const closed = blocks.at(-1)?.type === 'code' ? tail : closeOpenMarks(tail)
    if (closed !== tail) blocks = lexMarkdown(closed)

    // The last block may yet join the one before it, as "2" does when it turns into the list item "2.". So the text is
    // settled only up to a blank line with three blocks after it, and only if it reads the same in two parts.
    const all = [...settled, ...blocks]
    const doneText = tail.slice(0, tail.lastIndexOf('\n\n', tail.length / 2) + 1)
    const done = blocks.length > 3 ? lexMarkdown(doneText) : blocks
    if (
      done.length <= blocks.length - 3 &&
      sameData([...done, ...lexMarkdown(closed.slice(doneText.length))], blocks)
    ) {
      settled = all.slice(0, settled.length + done.length)
      settledText += doneText
    }
    return all
  }
}
