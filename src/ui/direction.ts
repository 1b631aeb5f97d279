const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u
// Code, addresses and mentions say nothing about the language of the sentence around them.
const WORD_OR_NOISE = /`[^`\n]*`|(?:https?:\/\/|[@＠])\S*|(\p{L}[\p{L}\p{M}]*)/gu

/** The direction of most of the words. The browser's own rule looks only at the first letter, which here breaks a tie. */
export function directionOf(text: string): 'ltr' | 'rtl' {
  if (!RIGHT_TO_LEFT.test(text)) return 'ltr'
  let lead = 0
  let weight = 1.5
  for (const [, word] of text.matchAll(WORD_OR_NOISE)) {
    if (!word) continue
    lead += RIGHT_TO_LEFT.test(word) ? weight : -weight
    weight = 1
  }
  return lead > 0 ? 'rtl' : 'ltr'
}
