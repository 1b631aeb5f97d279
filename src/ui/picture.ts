const MAX_BYTES = 60_000_000

/**
 * Any picture that the browser can read, upright, at most `edge` pixels a side, as a WebP data URL. Nothing else in
 * the file, such as where a photo was taken, comes with it. `square` crops it to its middle.
 */
export async function scalePicture(file: Blob, edge: number, square = false): Promise<string> {
  if (file.size > MAX_BYTES) throw new Error('This picture is larger than 60 MB. Choose a smaller one.')
  const bitmap = await createImageBitmap(file).catch(async () => {
    // A phone's HEIC file often arrives with no type, or renamed to .jpg.
    const heic = /ftyp(hei|hev|mif1)/.test(await file.slice(0, 16).text())
    throw new Error(
      heic
        ? 'Hermes Desktop cannot read HEIC photos. Export this one as JPEG and choose that.'
        : 'This file is damaged, or is not a PNG, JPEG, WebP or GIF picture.',
    )
  })
  const side = Math.min(bitmap.width, bitmap.height)
  const { width, height } = square ? { width: side, height: side } : bitmap
  const scale = Math.min(1, edge / Math.max(width, height))
  const canvas = document.createElement('canvas')
  canvas.width = Math.round(width * scale) || 1
  canvas.height = Math.round(height * scale) || 1
  const context = canvas.getContext('2d') as CanvasRenderingContext2D
  context.imageSmoothingQuality = 'high'
  const [left, top] = [(bitmap.width - width) / 2, (bitmap.height - height) / 2]
  context.drawImage(bitmap, left, top, width, height, 0, 0, canvas.width, canvas.height)
  bitmap.close()
  return canvas.toDataURL('image/webp', 0.88)
}
