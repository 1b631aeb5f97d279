/**
 * Import this before DOMPurify in a happy-dom test that renders Markdown.
 *
 * DOMPurify reads names through the getter on Node.prototype. In happy-dom that one answers '' and only subclasses know
 * the name, so the first element is dropped as unknown and the rest go unchecked.
 */
Object.defineProperty(Node.prototype, 'nodeName', {
  configurable: true,
  get() {
    return this.tagName ?? { 3: '#text', 8: '#comment', 9: '#document', 11: '#document-fragment' }[this.nodeType] ?? ''
  },
})
