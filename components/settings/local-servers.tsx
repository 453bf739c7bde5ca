import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FoundModel, FoundServer } from '@/lib/agent/models/local/find-servers';
import { formatInteger } from '@/lib/core/text/format';
import { useAgentSettings } from '@/lib/state/agent-settings';
import { callEngine, useAction } from '@/lib/state/engine-calls';
import { randomId } from '@/lib/state/ids';
import { Button } from '../ui/controls';
import { ErrorNotice, Notice } from '../ui/feedback';
import { Card, Confirmation } from './parts';
import styles from './local-servers.module.css';

const findServers = (): Promise<FoundServer[]> => callEngine('findLocalServers');

export function LocalServers(): ReactNode {
  const [{ value: servers, error, isPending }, start] = useAction<FoundServer[]>();
  return (
    <Card>
      <div className={styles.row}>
        <p>
          Ollama, llama.cpp and LM Studio are programs that run models on your own computer. If one is
          running, Spillway can find it.
        </p>
        <Button onClick={() => start(findServers)}>
          <Search /> {isPending ? 'Looking…' : 'Find a local server'}
        </Button>
      </div>
      <ErrorNotice error={error} />
      {servers?.length === 0 && !isPending && (
        <Notice>
          No server answered. Start one and look again, or add it below if it is on another port. If your
          browser asked whether this page may reach your computer or network, allow that.
        </Notice>
      )}
      {servers?.map(({ name, baseUrl, models, problem }) =>
        problem ? (
          <Notice key={baseUrl}>{problem}</Notice>
        ) : (
          <section key={baseUrl} className={styles.server}>
            <h3>
              {name} at {new URL(baseUrl).host}
            </h3>
            <ul aria-label={`Models of ${name}`}>
              {models.map((model) => (
                <ModelRow key={model.id} model={model} baseUrl={baseUrl} />
              ))}
            </ul>
          </section>
        ),
      )}
    </Card>
  );
}

function ModelRow({ model, baseUrl }: { model: FoundModel; baseUrl: string }): ReactNode {
  const connection = { provider: 'openai-compatible', baseUrl, model: model.id } as const;
  const isAdded = useAgentSettings(({ models }) =>
    models.some((entry) => entry.baseUrl === baseUrl && entry.model === model.id),
  );
  const [{ value: report, error, isPending }, start] = useAction<{ ok: boolean; message: string }>();
  function connect(): void {
    if (!isAdded)
      useAgentSettings.setState(({ models }) => ({ models: [...models, { id: randomId(), ...connection }] }));
    start(() => callEngine('testConnection', connection));
  }
  const window = model.windowTokens
    ? `context window of ${formatInteger(model.windowTokens)} tokens`
    : !report?.ok && 'context window known once it is loaded';
  const action = isAdded ? 'Test' : 'Connect';
  return (
    <li>
      <div className={styles.row}>
        <p>
          <code>{model.id}</code>{' '}
          {[window, model.isSmall && 'small model', isAdded && 'added'].filter(Boolean).join(' · ')}
        </p>
        <Button aria-label={`${action} ${model.id}`} onClick={connect}>
          {isPending ? 'Testing…' : action}
        </Button>
      </div>
      {isAdded &&
        !isPending &&
        (report?.ok ? (
          <Confirmation>{report.message}</Confirmation>
        ) : (
          <ErrorNotice error={error ?? report?.message} />
        ))}
    </li>
  );
}
