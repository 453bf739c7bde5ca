import { useEffect, useMemo, useState } from 'react';
import type { Excerpt } from '../analysis/reading/excerpt';
import type { Content } from '../core/payload/content';
import { RecentValues } from '../core/payload/recent-values';
import { messageOf } from '../core/text/errors';
import { callEngine } from './engine-calls';

export type Loaded = Excerpt & { error?: string };

const recent = new RecentValues<Loaded>(400);
const waiting = new Set<{ content: Content; key: string; settle(loaded: Loaded): void }>();
let isLoading = false;

/** One batch is in the worker at a time, so rows that scroll past before their turn are never read. */
async function loadWaiting(): Promise<void> {
  while (waiting.size > 0) {
    const batch = [...waiting];
    waiting.clear();
    const loaded: Loaded[] = await callEngine(
      'excerpts',
      batch.map(({ content }) => content),
    ).catch((error: unknown) => batch.map(() => ({ text: '', error: messageOf(error) })));
    batch.forEach(({ key, settle }, index) => {
      if (!loaded[index].error) recent.set(key, loaded[index]);
      settle(loaded[index]);
    });
  }
  isLoading = false;
}

/** The start and end of a text, or undefined while the worker reads them. With no content, it is empty. */
export function useExcerpt(content: Content | undefined): Loaded | undefined {
  const key = content?.type === 'stored' ? `${content.payload} ${content.range}` : '';
  const inline = content?.type === 'inline' ? content.text : '';
  const known = useMemo(() => (key ? recent.get(key) : { text: inline }), [key, inline]);
  const [arrived, setArrived] = useState<{ key: string; loaded: Loaded }>();
  useEffect(() => {
    if (known || !content) return;
    let isWanted = true;
    const request = { content, key, settle: (loaded: Loaded) => isWanted && setArrived({ key, loaded }) };
    waiting.add(request);
    if (!isLoading) queueMicrotask(() => void loadWaiting());
    isLoading = true;
    return () => {
      isWanted = false;
      waiting.delete(request);
    };
  }, [content, key, known]);
  return known ?? (arrived?.key === key ? arrived.loaded : undefined);
}
