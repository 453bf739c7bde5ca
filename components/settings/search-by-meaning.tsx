import type { ReactNode } from 'react';
import { EMBEDDINGS_KEY, searchChoice, useAgentSettings } from '@/lib/state/agent-settings';
import { useModelChoices } from '@/lib/state/model-downloads';
import { ModelList } from '../model-files/model-list';
import { Field, Select } from '../ui/controls';
import { Notice } from '../ui/feedback';
import { Toolbar } from '../ui/pane';
import { Term } from '../ui/term';
import { AddressNotice, Card, KeyField, Section, TextField } from './parts';

export function SearchByMeaning(): ReactNode {
  const { embeddings } = useAgentSettings();
  const models = useModelChoices('embeddings').filter(({ isReady }) => isReady);
  const choice = searchChoice();
  const change = (fields: Partial<typeof embeddings>): void =>
    useAgentSettings.setState({ embeddings: { ...embeddings, ...fields } });
  return (
    <Section
      title="Search by meaning"
      intro={
        <>
          When a model searches a <Term name="payload">stored result</Term> or your documents, it finds only
          the words that it asked for. With an <Term name="embeddings">embeddings model</Term>, “disk full”
          also finds “no space left on device”. The <Term name="built-in-agent">built-in agent</Term> always
          uses keywords.
        </>
      }
    >
      <Card>
        <Toolbar>
          <Field label="Search with">
            <Select
              value={choice}
              options={[
                ['keywords', 'Keywords only'],
                ...models.map(({ id, name }): [string, string] => [id, `${name}, in this browser`]),
                ['server', 'The server below'],
              ]}
              onChange={(searchWith) => useAgentSettings.setState({ searchWith })}
            />
          </Field>
        </Toolbar>
        <ModelList kind="embeddings" />
      </Card>
      <Card>
        <p className="muted">
          Or use a server with an OpenAI-compatible embeddings API. Passages of what is searched are sent to
          it.
        </p>
        <Toolbar>
          <TextField
            label="Embeddings URL"
            type="url"
            value={embeddings.baseUrl}
            onChange={(baseUrl) => change({ baseUrl })}
          />
          <TextField
            label="Embeddings model"
            value={embeddings.model}
            onChange={(model) => change({ model })}
          />
          <KeyField
            id={EMBEDDINGS_KEY}
            address={embeddings.baseUrl}
            label="Embeddings key"
            placeholder="if it needs one"
          />
        </Toolbar>
        <AddressNotice id={EMBEDDINGS_KEY} address={embeddings.baseUrl} />
        {choice === 'server' && !(embeddings.baseUrl && embeddings.model) && (
          <Notice>Fill in the server’s URL and its model. Until then, searches use keywords only.</Notice>
        )}
      </Card>
    </Section>
  );
}
