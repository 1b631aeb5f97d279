import * as v from 'valibot'
import type { Connection } from './connection'
import { call, extra, text } from './rpc'

const Providers = v.object({
  providers: v.array(
    v.object({ slug: v.string(), name: text, api_url: extra(v.string()), models: v.fallback(v.array(v.string()), []) }),
  ),
})
type Provider = v.InferOutput<typeof Providers>['providers'][number]

/** The providers that the user has set up, with their models. */
export async function listProviders({ profiles }: Connection): Promise<Provider[]> {
  return (await call(profiles.launch, 'model.options', {}, Providers)).providers
}
