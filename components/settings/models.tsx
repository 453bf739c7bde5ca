import { Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { READY_SETTINGS, readySettingsFor } from '@/lib/agent/models/connection';
import { PROTOCOL_NAMES, PROVIDERS } from '@/lib/wire/formats';
import { useAgentSettings, type ModelEntry } from '@/lib/state/agent-settings';
import { callEngine } from '@/lib/state/engine-calls';
import { randomId } from '@/lib/state/ids';
import { hasHiddenPart } from '@/lib/state/stored-address';
import { rememberKeys, setKey, useKey, useKeys } from '@/lib/state/keys';
import { confirmFirst } from '../ui/confirm';
import { Button, Field, IconButton, Select, Switch } from '../ui/controls';
import { ErrorNotice } from '../ui/feedback';
import { Toolbar } from '../ui/pane';
import { Term } from '../ui/term';
import { LocalServers } from './local-servers';
import { AddressNotice, Card, Confirmation, KeyField, Section, TextField, useCheck } from './parts';

const OTHER = { name: 'Another server', provider: 'openai-compatible', baseUrl: '' } as const;

const changeModels = (change: (models: ModelEntry[]) => ModelEntry[]): void =>
  useAgentSettings.setState(({ models }) => ({ models: change(models) }));

export function Models(): ReactNode {
  const models = useAgentSettings((state) => state.models);
  const remembers = useKeys((state) => state.remembers);
  return (
    <Section
      title="Models on a server"
      intro={
        <>
          Connect a larger model, from a provider or from a program on your computer. A provider needs your{' '}
          <Term name="api-key">key</Term>, which goes from this browser straight to it. You can then choose
          the model wherever a run starts. A shared link always runs the{' '}
          <Term name="built-in-agent">built-in agent</Term>.
        </>
      }
    >
      <LocalServers />
      {models.map((entry) => (
        <ModelCard key={entry.id} entry={entry} />
      ))}
      <Toolbar aria-label="Add a model">
        {[...READY_SETTINGS, OTHER].map(({ name, provider, baseUrl }) => (
          <Button
            key={name}
            onClick={() => changeModels((all) => [...all, { id: randomId(), provider, baseUrl, model: '' }])}
          >
            <Plus /> {name}
          </Button>
        ))}
      </Toolbar>
      <Switch
        label="Remember keys in this browser, unencrypted. Otherwise they are forgotten when the page is closed or reloaded."
        checked={remembers}
        onChange={rememberKeys}
      />
    </Section>
  );
}

function ModelCard({ entry }: { entry: ModelEntry }): ReactNode {
  const apiKey = useKey(entry.id, entry.baseUrl);
  const [{ value: report, error, isPending }, test] = useCheck({ ...entry, apiKey }, (connection) =>
    callEngine('testConnection', connection),
  );
  const change = (fields: Partial<ModelEntry>): void =>
    changeModels((all) => all.map((other) => (other.id === entry.id ? { ...other, ...fields } : other)));
  function remove(): void {
    setKey(entry.id, '');
    changeModels((all) => all.filter(({ id }) => id !== entry.id));
  }
  const askToRemove = (): void =>
    confirmFirst({
      question: `Remove ${entry.model || 'this model'}?`,
      consequence: 'Its address and its key are erased from this browser. The sessions that it ran stay.',
      yes: 'Remove',
      onYes: remove,
    });
  return (
    <Card>
      <Toolbar aria-label={`Model ${entry.model}`} onSubmit={test}>
        <Field label="Protocol">
          <Select
            value={entry.provider}
            options={PROVIDERS.map((provider) => [provider, PROTOCOL_NAMES[provider]])}
            onChange={(provider: ModelEntry['provider']) => change({ provider })}
          />
        </Field>
        <TextField
          label="Base URL"
          type="url"
          required
          value={entry.baseUrl}
          onChange={(baseUrl) => change({ baseUrl })}
        />
        <TextField label="Model name" required value={entry.model} onChange={(model) => change({ model })} />
        <KeyField
          id={entry.id}
          address={entry.baseUrl}
          placeholder={readySettingsFor(entry.baseUrl)?.needsKey ? undefined : 'if it needs one'}
        />
        <Button type="submit" disabled={isPending || hasHiddenPart(entry.baseUrl)}>
          {isPending ? 'Testing…' : 'Test connection'}
        </Button>
        <IconButton quiet label="Remove this model" onClick={askToRemove}>
          <Trash2 />
        </IconButton>
      </Toolbar>
      <AddressNotice id={entry.id} address={entry.baseUrl} />
      {report?.ok ? (
        <Confirmation>{report.message}</Confirmation>
      ) : (
        <ErrorNotice error={error ?? report?.message} />
      )}
    </Card>
  );
}
