import { readDataUrl } from '../core/data-url'
import type { Attachment } from '../host/composer'
import type { Handoff } from './handoff'

export interface Reach {
  /** The target is on the same machine as the chat. */
  near: boolean
  /** The target's gateway can read a file, or a picture, that lies on this computer. */
  files: boolean
  pictures: boolean
}

/** Desktop gives a plugin the paths of attachments, and of a picture often only a small copy. */
export function packed(attachments: Attachment[], reach: Reach): Pick<Handoff, 'files' | 'references' | 'leftOut'> {
  const pack: ReturnType<typeof packed> = { files: [], references: [], leftOut: [] }
  for (const { kind, label: name, path, refText, previewUrl, thumbnailUrl } of attachments) {
    const inline = (url?: string) => {
      const file = readDataUrl(url)
      return file && { name, ...file }
    }
    const byPath = (mime: string, able: boolean) => (path && able ? { name, mime, base64: '', path } : undefined)
    const file =
      kind === 'image'
        ? (inline(previewUrl) ?? byPath('image/png', reach.pictures) ?? inline(thumbnailUrl))
        : byPath('', kind === 'file' && reach.files)
    if (file) pack.files.push(file)
    else if (refText && (kind === 'url' || (kind === 'folder' && reach.near))) pack.references.push(refText)
    else pack.leftOut.push(name)
  }
  return pack
}
