import { useSignal } from '@preact/signals'
import type { Connection } from '../../gateway/connection'
import { listProviders } from '../../gateway/providers'
import type { Model } from '../../gateway/setup'
import { Field, Select, TextInput } from '../../ui/field'
import { useLoaded } from '../../ui/loaded'
import { Notice } from '../../ui/notice'

interface ModelPickerProps {
  connection: Connection
  value?: Model
  /** What choosing no model means. Without it, one has to be chosen. */
  unpinned?: string
  onChange(model: Model | undefined): void
}

export function ModelPicker({ connection, value, unpinned, onChange }: ModelPickerProps) {
  const { value: providers = [], error, reload } = useLoaded(() => listProviders(connection), connection)
  const typing = useSignal(false)
  const { provider = '', model = '' } = value ?? {}
  const modelsOf = (slug: string): string[] => providers.find((known) => known.slug === slug)?.models ?? []
  const labels = new Map(unpinned ? [['', unpinned]] : [])
  for (const { slug, name } of providers) labels.set(slug, name || slug)
  if (!labels.has(provider)) labels.set(provider, provider || 'None')
  const models = [...new Set([...modelsOf(provider), model])].map((name) => ({ value: name, label: name }))
  const chooseProvider = (slug: string): void => {
    typing.value = false
    onChange(slug ? { provider: slug, model: modelsOf(slug)[0] ?? '' } : undefined)
  }
  const chooseModel = (name: string): void => {
    typing.value = true
    onChange({ provider, model: name.trim() })
  }
  return (
    <>
      <div class="mu-pair">
        <Field label="Provider">
          <Select
            value={provider}
            options={[...labels].map(([slug, label]) => ({ value: slug, label }))}
            onChange={chooseProvider}
          />
        </Field>
        {provider && (
          <Field label="Model" error={model ? undefined : 'Enter the model’s id.'}>
            {typing.value || !model ? (
              <TextInput value={model} spellcheck={false} onValue={chooseModel} />
            ) : (
              <Select
                value={model}
                options={[...models, { value: '', label: 'Another model…' }]}
                onChange={(name) => onChange({ provider, model: name })}
              />
            )}
          </Field>
        )}
      </div>
      {error && (
        <Notice tone="error" action={{ label: 'Retry', run: reload }}>
          Could not list the models: {error}
        </Notice>
      )}
    </>
  )
}
