/** Like Desktop's, the reset takes away outlines, list markers, heading sizes and selection, so plugins must bring theirs. */
export const SHELL_CSS = `
@layer base {
  *, ::before, ::after { box-sizing: border-box; margin: 0; padding: 0; border: 0 solid; outline: none }
  body { font: 13px / 1.5 var(--dt-font-sans); color: var(--ui-text-primary); background: var(--ui-bg-chrome); user-select: none }
  h1, h2, h3, h4, h5, h6 { font-size: inherit; font-weight: inherit }
  ol, ul, menu { list-style: none }
  a { color: inherit; text-decoration: inherit }
  img, svg { display: block }
  button, input, select, textarea { font: inherit; color: inherit; background: transparent; border-radius: 0 }
  button { cursor: pointer }
}
.sim-window { display: flex; flex-direction: column; height: 100% }
.sim-zones { display: flex; flex: 1; min-height: 0 }
.sim-zone { display: flex; flex-direction: column; min-width: 0; background: var(--ui-bg-chrome) }
.sim-sidebar { flex: none; width: 260px; background: var(--ui-bg-sidebar); border-right: 1px solid var(--ui-stroke-tertiary) }
.sim-main { flex: 1 }
.sim-tile { flex: none; width: 280px; border-left: 1px solid var(--ui-stroke-tertiary) }
.sim-pane { position: relative; flex: 1; min-height: 0; overflow: auto }
.sim-tabs { display: flex; flex: none; height: 28px; border-bottom: 1px solid var(--ui-stroke-tertiary) }
.sim-tabs > div { display: flex; flex: 1; overflow: auto hidden }
.sim-tabs > button { padding: 0 10px }
.sim-tabs [data-tree-tab] { padding: 0 12px; font-size: 9px; font-weight: 600; line-height: 27px; letter-spacing: .08em; text-transform: uppercase; white-space: nowrap; color: var(--ui-text-secondary) }
.sim-tabs [aria-selected=true] { color: var(--ui-text-primary); box-shadow: inset 0 -2px var(--dt-primary) }
.sim-sessions { padding: 10px }
.sim-row { display: flex; justify-content: space-between; gap: 12px; width: 100%; padding: 0 8px; line-height: 26px; overflow: hidden; white-space: nowrap; border-radius: var(--radius-md); color: var(--ui-text-secondary) }
.sim-row:hover { background: var(--ui-row-hover-background) }
.sim-row[aria-current=true], .sim-row[aria-selected=true] { background: var(--ui-row-active-background) }
.sim-chat { display: flex; flex-direction: column; height: 100%; max-width: 780px; margin: auto; padding: 0 16px 12px }
.sim-messages { flex: 1; overflow: auto; user-select: text }
.sim-messages > p { margin-top: 12px; padding: 0 12px; white-space: pre-wrap; overflow-wrap: anywhere }
.sim-messages > [data-role=user], .sim-input { padding: 8px 12px; background: var(--ui-chat-bubble-background); border: 1px solid var(--ui-stroke-secondary); border-radius: var(--radius-xl) }
.sim-messages > [data-role=tool] { font-size: 11px; color: var(--ui-text-secondary) }
.sim-messages > [data-role=empty] { margin-top: 30vh; text-align: center; color: var(--ui-text-secondary) }
.sim-input { display: flex; align-items: center; gap: 8px }
.sim-input > textarea { flex: 1; resize: none }
.sim-status { display: flex; flex: none; align-items: center; gap: 12px; height: 22px; padding: 0 10px; font-size: 11px; color: var(--ui-text-secondary); background: var(--ui-bg-sidebar); border-top: 1px solid var(--ui-stroke-tertiary) }
.sim-backdrop { position: fixed; inset: 0; z-index: var(--z-modal-backdrop); background: #0003 }
.sim-palette, .sim-toast { padding: 8px; background: var(--ui-bg-elevated); border-radius: var(--radius-xl); box-shadow: var(--shadow-md) }
.sim-palette { width: min(520px, 90vw); max-height: 60vh; margin: 15vh auto; overflow: auto }
.sim-palette > input { width: 100%; margin-bottom: 6px; padding: 6px 8px; border-bottom: 1px solid var(--ui-stroke-tertiary) }
.sim-toasts { position: fixed; right: 12px; bottom: 34px; z-index: var(--z-over-modal); display: grid; gap: 8px; width: 340px }
.sim-toast { display: flex; align-items: start; gap: 10px }
.sim-toast > div { flex: 1 }
.sim-toast[data-kind=error] { border-left: 3px solid var(--ui-red) }
`
