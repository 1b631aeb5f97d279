export { GENERATIONS, type Generation, type Route, type TaggedEvent } from './connection'
export { memoryStore, type Plugin } from './context'
export { type DesktopOptions, SimulatedDesktop } from './desktop'
