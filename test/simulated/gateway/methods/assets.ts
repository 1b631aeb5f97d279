import { type Methods, RpcError } from '../wire'
import { namedProfile } from './profiles'

const MAX_BYTES = 2_000_000
const SIGNATURES = { 'image/png': /^\x89PNG/, 'image/jpeg': /^\xff\xd8\xff/, 'image/webp': /^RIFF.{4}WEBP/s }

function decode(base64: string) {
  try {
    return atob(base64)
  } catch {
    throw new RpcError(4068, 'data is not valid base64')
  }
}

export const assetMethods = {
  'profiles.set_asset': ({ name, asset = 'avatar', data, clear }, { hermes }) => {
    if (asset !== 'avatar') throw new RpcError(4066, `unknown asset '${asset}' (supported: avatar)`)
    const profile = namedProfile(hermes, name)
    if (clear) {
      const removed = profile.avatar ? 1 : 0
      profile.avatar = undefined
      return { ok: true, asset, size: 0, removed }
    }
    if (!data) throw new RpcError(4067, 'data required (data URL or base64)')
    const base64 = String(data).replace(/^data:image\/(png|jpeg|webp);base64,/, '')
    const bytes = decode(base64)
    if (bytes.length > MAX_BYTES) throw new RpcError(4069, `asset too large (${bytes.length} bytes; max 2MB)`)
    const mime = Object.entries(SIGNATURES).find(([, signature]) => signature.test(bytes))?.[0]
    if (!mime) throw new RpcError(4070, 'unsupported image format (PNG/JPEG/WebP only)')
    profile.avatar = { mime, base64 }
    return { ok: true, asset, size: bytes.length }
  },

  'profiles.get_asset': ({ name, asset = 'avatar' }, { hermes }) => {
    const { avatar } = namedProfile(hermes, name)
    if (!avatar || asset !== 'avatar') return { found: false }
    const { mime, base64 } = avatar
    return { found: true, mime, size: decode(base64).length, data: `data:${mime};base64,${base64}` }
  },
} satisfies Methods
