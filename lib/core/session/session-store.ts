import type { Content } from '../payload/content';
import type { SessionEvent, StopReason } from './events';
import { blocksOf } from './session';

/** What a list of sessions shows, so that it need not load their logs. */
export interface SessionSummary {
  title: string;
  detail: string;
  steps: number;
  stop: StopReason | null;
  passed: boolean | null;
  /** A person is playing the model, and has neither finished nor given up. */
  isOpenGame?: boolean;
}

export interface SavedSession {
  id: string;
  /** Milliseconds since 1970. */
  savedAt: number;
  /** Its events and the payloads that they name, uncompressed. A shared payload counts in each session. */
  bytes: number;
  summary: SessionSummary;
}

/** A write resolves only once it is committed. If it rejects, nothing has changed. */
export interface SessionStore {
  /** Creates the session on first use. Every payload that the events name must already be stored. */
  append(sessionId: string, events: readonly SessionEvent[], summary: SessionSummary): Promise<void>;
  replace(sessionId: string, events: readonly SessionEvent[], summary: SessionSummary): Promise<void>;
  load(sessionId: string): Promise<SessionEvent[] | undefined>;
  /** Newest first. */
  list(): Promise<SavedSession[]>;
  /** Also frees the payloads that nothing else refers to. */
  remove(sessionId: string): Promise<void>;
}

/** The ids of the payloads that these events name, each once, in order of first use. */
export function payloadsOf(events: readonly SessionEvent[]): string[] {
  const ids = new Set<string>();
  for (const event of events) {
    for (const { content } of holdersIn(event)) if (content?.type === 'stored') ids.add(content.payload);
    if (event.type === 'step' && event.request) ids.add(event.request.added);
  }
  return [...ids];
}

function holdersIn(event: SessionEvent): { content?: Content }[] {
  if (event.type === 'start') return event.origin.type === 'task' ? event.origin.attachments : [];
  if (event.type === 'handle') return [event.handle];
  return blocksOf(event).flatMap((block) => [block, ...(block.attachments ?? []), ...(block.opaque ?? [])]);
}
