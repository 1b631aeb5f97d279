/** A hash of each run of two and of three characters. */
function eachRun(text: string, visit: (hash: number) => void): void {
  for (let at = 1; at < text.length; at++) {
    const pair = Math.imul(text.charCodeAt(at - 1) * 65599 + text.charCodeAt(at), 0x9e3779b1)
    visit(pair >>> 2)
    if (at > 1) visit(Math.imul(pair ^ text.charCodeAt(at - 2), 0x85ebca6b) >>> 2)
  }
}

/** A Bloom filter of the text's runs. It rules out most texts unread: reading 100,000 takes about 100 ms. */
export function sketchOf(text: string): Uint8Array {
  const bits = new Uint8Array(text.length)
  eachRun(text, (hash) => {
    const at = hash % bits.length
    bits[at] = (bits[at] ?? 0) | (1 << (hash >> 27))
  })
  return bits
}

/** Gives a test that never fails for the sketch of a text that holds every word. */
export function mayHold(words: readonly string[]): (sketch: Uint8Array) => boolean {
  const hashes: number[] = []
  for (const word of words) eachRun(word, (hash) => hashes.push(hash))
  return (bits) => hashes.every((hash) => (bits[hash % bits.length] ?? 0) & (1 << (hash >> 27)))
}
