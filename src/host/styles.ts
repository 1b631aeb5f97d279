import { bytesOf } from '../core/data-url'
import { logFailure } from '../core/errors'
import type { Dispose } from '../core/lifetime'

/** Adds every component's CSS to the page. The build deflates it, to stay within Desktop's limit on a plugin's size. */
export function addStyles(): Dispose {
  const style = document.head.appendChild(document.createElement('style'))
  const deflated = new Response(bytesOf(MUSTER_CSS))
  new Response(deflated.body?.pipeThrough(new DecompressionStream('deflate')))
    .text()
    .then((css) => (style.textContent = css), logFailure('Could not unpack the styles'))
  return () => style.remove()
}
