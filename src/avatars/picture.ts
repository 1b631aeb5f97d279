import { blobOf } from '../core/data-url'
import { scalePicture } from '../ui/picture'

/** The side of an uploaded picture, as in Bot Mode. */
const EDGE = 256
/** How the base64 of every PNG that is 160 pixels square begins. */
const SNAPSHOT = 'iVBORw0KGgoAAAANSUhEUgAAAKAAAACg'

/** A file or a data URL, made fit to be stored as an avatar. */
export const toAvatar = (picture: Blob | string): Promise<string> =>
  scalePicture(typeof picture === 'string' ? blobOf(picture) : picture, EDGE, true)

/** Bot Mode stores a still of each drawn face as the avatar, for Hermes' notices. It is not a picture of the user's. */
export const isSnapshot = (dataUrl: string): boolean => dataUrl.startsWith(`data:image/png;base64,${SNAPSHOT}`)
