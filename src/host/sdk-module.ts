// A namespace import, because one missing named import would keep the whole plugin from loading.
import * as namespace from '@hermes/plugin-sdk'
import type { Sdk } from './sdk'

export const sdk: Sdk = namespace
