// What the build compiles JSX to. Calls to `h` are several KiB smaller than those of the automatic runtime.
export { Fragment as __Fragment, h as __h } from 'preact'
