import { stamp } from '../clock'
import type { LiveSession } from '../live-session'
import { homeOf } from '../profile'
import { type Methods, RpcError } from '../wire'

const MAX_IMAGE_BYTES = 25 * 1024 * 1024

const base64Of = (data: unknown) => String(data ?? '').replace(/^data:[^,]*;base64,/, '')

function save({ profile }: LiveSession, folder: string, name: string, data: string) {
  const inFolder = (file: string) => `${homeOf(profile.name)}/${folder}/${file}`
  let path = inFolder(name)
  for (let n = 2; path in profile.files; n++) path = inFolder(name.replace(/(\.\w+)?$/, `-${n}$1`))
  profile.files[path] = base64Of(data)
  return path
}

function stage(session: LiveSession, path: string) {
  const name = path.split('/').at(-1)
  return { attached: true, path, name, count: session.images.push(path), text: `[User attached image: ${name}]` }
}

export const attachmentMethods = {
  'image.attach_bytes': (params, { backend }) => {
    const session = backend.live(params.session_id)
    const base64 = base64Of(params.content_base64)
    if (!base64) throw new RpcError(4015, 'content_base64 required')
    if (base64.length * 0.75 > MAX_IMAGE_BYTES) throw new RpcError(4018, 'image too large')
    const extension = /\.\w+$/.exec(params.filename ?? '')?.[0] ?? '.png'
    return stage(session, save(session, 'images', `upload_${stamp()}${extension}`, base64))
  },

  'image.attach': (params, { hermes, backend }) => {
    const session = backend.live(params.session_id)
    const exists = [...hermes.profiles.values()].some((profile) => params.path in profile.files)
    if (!exists) throw new RpcError(4016, `image not found: ${params.path}`)
    return stage(session, params.path)
  },

  'image.detach': (params, { backend }) => {
    const session = backend.live(params.session_id)
    const detached = session.images.includes(params.path)
    session.images = session.images.filter((path) => path !== params.path)
    return { detached, count: session.images.length }
  },

  'file.attach': (params, { backend }) => {
    const session = backend.live(params.session_id)
    if (!params.data_url) throw new RpcError(4015, 'path or data_url required')
    const path = save(session, 'attachments', params.name || 'attachment', params.data_url)
    const ref_path = path.replace('/home/user/', '')
    const ref_text = `@file:${/\s/.test(ref_path) ? `\`${ref_path}\`` : ref_path}`
    return { attached: true, name: path.split('/').at(-1), path, ref_path, ref_text, uploaded: true }
  },

  'pdf.attach': (params, { backend }) => {
    backend.live(params.session_id)
    throw new RpcError(5028, 'pdftoppm not installed (poppler-utils package required)')
  },
} satisfies Methods
