export interface Encoded {
  mime: string
  base64: string
}

export const toDataUrl = ({ mime, base64 }: Encoded): string =>
  `data:${mime || 'application/octet-stream'};base64,${base64}`

/** Undefined for anything but a data URL in Base64. */
export function readDataUrl(url = ''): Encoded | undefined {
  const [head, mime = ''] = /^data:([^;,]*)(?:;[^,]*)?;base64,/.exec(url) ?? []
  return head ? { mime, base64: url.slice(head.length) } : undefined
}

export const bytesOf = (base64: string): Uint8Array<ArrayBuffer> =>
  Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))

export function blobOf(url: string): Blob {
  const { mime, base64 = '' } = readDataUrl(url) ?? {}
  return new Blob([bytesOf(base64)], { type: mime })
}
