import { defineConfig } from 'vitest/config'
import { packed } from './build.mjs'

const slow = { testTimeout: 180_000, hookTimeout: 180_000, fileParallelism: false }
const rigs = ['test/browser/**', 'test/live/**', 'test/desktop/**']

export default defineConfig({
  oxc: { jsx: { runtime: 'automatic', importSource: 'preact' } },
  define: { MUSTER_CSS: JSON.stringify(packed('')), MUSTER_VERSION: '"test"' },
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['test/**/*.test.{ts,tsx}'],
          exclude: rigs,
          pool: 'threads',
          silent: 'passed-only',
          testTimeout: 30_000,
        },
      },
      { extends: true, test: { name: 'browser', include: ['test/browser/**/*.test.ts'], ...slow } },
      {
        extends: true,
        test: { name: 'live', include: ['test/{live,contract}/**/*.test.ts'], env: { MUSTER_RIG: 'live' }, ...slow },
      },
      { extends: true, test: { name: 'desktop', include: ['test/desktop/**/*.test.ts'], ...slow } },
    ],
  },
})
