// Where the sessions on the spend page come from. Every page loads this, since a drop anywhere may lead there.

import { create } from 'zustand';
import { messageOf } from '../core/text/errors';
import { plural } from '../core/text/format';
import { callEngine } from '../hosts/workers/engine-client';
import { spendJob, type DroppedFile, type SpendSource } from '../hosts/workers/protocol';
import { randomId } from './ids';

/** The names that the address uses. A dropped folder has a random one. */
export const MACHINE = 'machine';
export const BROWSER = 'browser';
const SERVED = 'open-';

export interface Source {
  source: SpendSource;
  title: string;
  /** The share that has been read, while it is being read. */
  progress?: number;
  /** Differs after each reading. Absent until one has ended. */
  version?: string;
  error?: string;
}

interface SourcesState {
  sources: Record<string, Source | undefined>;
  /** The one that the page showed last. */
  last?: string;
}

export const useSpendSources = create<SourcesState>(() => ({
  sources: {
    [MACHINE]: { source: { type: 'machine' }, title: 'This computer' },
    [BROWSER]: { source: { type: 'browser' }, title: 'Saved in this browser' },
  },
}));
const { getState, setState } = useSpendSources;

export const servedSource = (token: string): string => SERVED + token;

export const sourceUrl = (name: string): string => `/spend/?from=${name}`;

export function sourceNamed(name: string): Source | undefined {
  const { sources } = getState();
  if (Object.hasOwn(sources, name)) return sources[name];
  if (!name.startsWith(SERVED)) return undefined;
  return { source: { type: 'served', token: name.slice(SERVED.length) }, title: 'From spillway open' };
}

function update(name: string, change: Partial<Source>): void {
  setState(({ sources }) => ({ sources: { ...sources, [name]: { ...sourceNamed(name)!, ...change } } }));
}

export function readSource(name: string): void {
  const known = sourceNamed(name);
  if (!known || known.progress !== undefined) return;
  let isReading = true;
  const onProgress = (progress: number): void => void (isReading && update(name, { progress }));
  function finish(change: Partial<Source>): void {
    isReading = false;
    update(name, { ...change, progress: undefined });
  }
  update(name, { progress: 0, error: undefined });
  callEngine('readSpend', name, known.source, onProgress).then(
    () => finish({ version: randomId() }),
    (error: unknown) => finish({ error: messageOf(error) }),
  );
}

export const cancelReading = (name: string): void =>
  void callEngine('cancel', spendJob(name)).catch(() => undefined);

function titleOf(files: DroppedFile[]): string {
  const tops = new Set(files.map(({ name }) => name.split('/')[0]));
  return tops.size === 1 ? [...tops][0] : plural(files.length, 'file');
}

/** Starts to read dropped files, and returns their name as a source. */
export function addDropped(files: DroppedFile[]): string {
  const name = randomId();
  const taken = new Set(Object.values(getState().sources).map((each) => each?.title));
  const base = titleOf(files);
  let title = base;
  for (let count = 2; taken.has(title); count++) title = `${base} (${count})`;
  update(name, { source: { type: 'files', files }, title });
  readSource(name);
  return name;
}
