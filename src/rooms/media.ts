const MEDIA_LINE = /^[\t ]{0,3}[`"']?MEDIA:(.+)$/
const FENCE = /^\s*(`{3,}|~{3,})/

/** Splits a reply into its words and the files that it hands over, each on a `MEDIA:` line outside code. */
export function splitMedia(reply: string): { text: string; paths: string[] } {
  if (!reply.includes('MEDIA:')) return { text: reply, paths: [] }
  const paths = new Set<string>()
  let fence = ''
  const lines = reply.split(/\r?\n/).filter((line) => {
    const mark = FENCE.exec(line)?.[1]
    if (mark?.startsWith(fence)) fence = fence ? '' : mark
    const named = fence ? '' : (MEDIA_LINE.exec(line)?.[1] ?? '')
    const path = named.trim().replace(/^[`"']|[`"']$/g, '')
    if (!/^(?:[~.]{0,2}[/\\]|[a-z]:[/\\]|https?:\/\/)./i.test(path)) return true
    paths.add(path)
    return false
  })
  return { text: lines.join('\n'), paths: [...paths] }
}
