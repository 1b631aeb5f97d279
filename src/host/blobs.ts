import type { Desktop } from './desktop'

/** Gives SVG markup. The colours come from the seed. */
export type DrawBlob = (seed: string, options: { size: number; traits?: { shape: number } }) => string

/** The SDK's drawing of Bot Mode's blob faces, on Desktops that have it. */
export const blobDrawer = ({ sdk }: Desktop): DrawBlob | undefined => (sdk as { blobatarSvg?: DrawBlob }).blobatarSvg
