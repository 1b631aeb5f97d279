import * as v from 'valibot'
import { toDataUrl } from '../../core/data-url'
import type { Session } from '../session'
import type { TurnFile } from './types'

/** The most that a shared gateway takes as pictures: gateway/session_{images,ingress_media}.py. Others go as files. */
const IMAGE = /^image\/(png|jpeg|gif|webp)$/
const MAX_IMAGES = 10

const Staged = v.object({ path: v.string() })

export interface Attached {
  images: { path: string; mime: string }[]
  /** Lines to add to the prompt, by which the bot finds the other files. */
  references: string
}

/** Uploads a prompt's files to the session. */
export async function attach(session: Session, files: TurnFile[]): Promise<Attached> {
  const attached: Attached = { images: [], references: '' }
  for (const { name, mime, base64, path } of files) {
    if (IMAGE.test(mime) && attached.images.length < MAX_IMAGES) {
      const staged = await (path
        ? session.call('image.attach', { path }, Staged)
        : session.call('image.attach_bytes', { content_base64: base64, filename: name }, Staged))
      attached.images.push({ path: staged.path, mime })
    } else {
      const file = path ? { name, path } : { name, data_url: toDataUrl({ mime, base64 }) }
      const { ref_text } = await session.call('file.attach', file, v.object({ ref_text: v.string() }))
      attached.references += `\n${ref_text}`
    }
  }
  return attached
}
