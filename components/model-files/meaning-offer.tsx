import type { ReactNode } from 'react';
import { formatBytes } from '@/lib/core/text/format';
import { embeddingsSource, useAgentSettings } from '@/lib/state/agent-settings';
import { ensureModel, useModelChoices } from '@/lib/state/model-downloads';
import { TextButton } from '../ui/controls';

/** Says how a search will rank, and offers the small model where it would use keywords alone. */
export function MeaningOffer(): ReactNode {
  const [model] = useModelChoices('embeddings');
  // The source follows both the settings and the stored models.
  useAgentSettings();
  const source = embeddingsSource();
  async function turnOn(): Promise<void> {
    if (await ensureModel(model.id)) useAgentSettings.setState({ searchWith: model.id });
  }
  return source ? (
    <p className="muted">This searches by keywords, and by meaning with {source.model}.</p>
  ) : (
    <p className="muted">
      This finds only passages that have your words.{' '}
      <TextButton onClick={() => void turnOn()}>Search by meaning too</TextButton>
      {!model.isReady && ` (a download of ${formatBytes(model.bytes)}, with no key)`}.
    </p>
  );
}
