/** Filled in by build.mjs. The CSS is deflated, then Base64. */
declare const MUSTER_CSS: string
declare const MUSTER_VERSION: string

declare module '*.css'

/** Provided by Desktop's loader. Its type is in host/sdk.ts. */
declare module '@hermes/plugin-sdk'
