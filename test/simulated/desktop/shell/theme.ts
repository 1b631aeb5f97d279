const light = (alpha: number) => `rgb(23 23 26 / ${alpha})`
const cream = (alpha: number) => `rgb(255 230 203 / ${alpha})`
const tint = (alpha: number): [string, string] => [`rgb(8 61 170 / ${alpha})`, `rgb(93 137 235 / ${alpha})`]
const text = (alpha: number): [string, string] => [light(alpha), cream(alpha)]

/** Desktop's variables in its default skin: one value, or light then dark. The traps stay, such as `--ui-bg-input`. */
const TOKENS: Record<string, string | [string, string]> = {
  'ui-bg-sidebar': ['#f3f7ff', '#09286f'],
  'ui-bg-chrome': ['#f8f9fe', '#0d2667'],
  'ui-bg-editor': ['#fdfdfd', '#142345'],
  'ui-bg-elevated': ['#fdfdfd', '#142752'],
  'ui-bg-input': '#fcfcfc',
  'ui-bg-card': tint(0.078),
  'ui-bg-primary': tint(0.244),
  'ui-bg-secondary': tint(0.172),
  'ui-bg-tertiary': tint(0.126),
  'ui-bg-quaternary': tint(0.088),
  'ui-bg-quinary': tint(0.059),
  'ui-chat-bubble-background': ['#fcfcfc', '#152750'],
  'ui-chat-surface-background': ['#f8f9fe', '#0d2667'],
  'ui-text-primary': text(0.94),
  'ui-text-secondary': text(0.74),
  'ui-text-tertiary': text(0.54),
  'ui-text-quaternary': text(0.36),
  'ui-row-hover-background': tint(0.069),
  'ui-row-active-background': tint(0.126),
  'ui-control-hover-background': tint(0.098),
  'ui-control-active-background': tint(0.126),
  'ui-stroke-primary': tint(0.316),
  'ui-stroke-secondary': tint(0.219),
  'ui-stroke-tertiary': tint(0.145),
  'ui-stroke-quaternary': tint(0.088),
  'ui-inline-code-background': ['rgb(20 20 20 / 0.051)', 'rgb(255 255 255 / 0.071)'],
  'ui-inline-code-foreground': ['rgb(20 20 20 / 0.878)', 'rgb(255 255 255 / 0.878)'],
  'ui-selection-background': ['rgb(255 210 74 / 0.549)', 'rgb(255 210 74 / 0.38)'],
  'ui-base': ['#17171a', '#ffe6cb'],
  'ui-accent': '#0053fd',
  'ui-blue': '#0053fd',
  'ui-cyan': ['#4c7f8c', '#6f9ba6'],
  'ui-green': ['#1f8a65', '#55a583'],
  'ui-orange': '#db704b',
  'ui-purple': '#9e94d5',
  'ui-red': ['#cf2d56', '#e75e78'],
  'ui-yellow': '#c08532',
  'theme-primary': ['#0053fd', '#ffe6cb'],
  'dt-primary': ['#0053fd', '#ffe6cb'],
  'dt-primary-foreground': ['#fcfcfc', '#0d2f86'],
  'dt-ring': ['#0053fd', '#ffe6cb'],
  'dt-border': ['rgb(0 83 253 / 0.22)', '#3158ad'],
  'dt-input-inset': ['inset 0 1px 1px #0000001a', 'inset 0 1px 1px #00000061'],
  'dt-destructive': ['#c72e4d', '#c0473a'],
  'dt-destructive-foreground': ['#ffffff', '#fef2f2'],
  'dt-font-sans': '"Segoe UI", -apple-system, system-ui, sans-serif',
  'dt-font-mono': 'Menlo, Monaco, "SF Mono", monospace',
  radius: '12px',
  'radius-md': '2px',
  'radius-lg': '2.4px',
  'radius-xl': '3.2px',
  'shadow-md': [`0 0 0 1px ${light(0.08)}, 0 4px 12px #0000001a`, `0 0 0 1px ${cream(0.08)}, 0 4px 12px #0000001a`],
  'shadow-nous': '0 2px 4px -2px #00000012, 0 8px 12px -6px #0000000f, 0 20px 28px -14px #0000000f',
  'z-modal-backdrop': '120',
  'z-modal': '130',
  'z-modal-popover': '140',
  'z-over-modal': '200',
}

const declarations = (mode: 0 | 1) =>
  Object.entries(TOKENS)
    .map(([name, value]) => `--${name}: ${typeof value === 'string' ? value : value[mode]};`)
    .join('\n')

export const THEME_CSS = `
:root { color-scheme: light; ${declarations(0)} }
:root.dark { color-scheme: dark; ${declarations(1)} }
`
