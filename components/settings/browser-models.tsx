import type { ReactNode } from 'react';
import { ModelList } from '../model-files/model-list';
import { Card, Section } from './parts';

export function BrowserModels(): ReactNode {
  return (
    <Section
      title="Models in this browser"
      intro="These small language models run on your own computer. They are free, need no key, and send your text nowhere. Each is downloaded once, and only if you agree."
    >
      <Card>
        <ModelList kind="chat" />
      </Card>
    </Section>
  );
}
