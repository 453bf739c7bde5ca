import { create } from 'zustand';
import { messageOf } from '../core/text/errors';
import { callEngine } from '../hosts/workers/engine-client';
import type { DroppedFile, NoTranscript, RunSettings } from '../hosts/workers/protocol';
import { withBasePath } from './base-path';
import { sessionUrl } from './location';
import { openSession, startRun } from './session-store';
import { addDropped, sourceUrl } from './spend-sources';
import { tabStore } from './tab-store';

export type { DroppedFile };

interface DropState {
  /** The name of the dropped files, while their format is being detected. */
  reading?: string;
  /** Files that wait for a question, and why they were not opened as a transcript. */
  attached: DroppedFile[];
  refusal?: NoTranscript;
  /** Set once the user has files to ask about, or starts a chat without any. */
  isAsking?: boolean;
  error?: string;
}

export const useDropStore = create<DropState>(() => ({ attached: [] }));
const { getState, setState } = useDropStore;

/** The typed question, under the key `text`. It survives a reload, although the attached files do not. */
export const useQuestion = tabStore<string>('question');

/** The page that shows dropped files, or the reason why they are not a transcript. */
export type DropResult = { type: 'opened'; url: string } | NoTranscript | undefined;

export async function openDropped(files: DroppedFile[]): Promise<DropResult> {
  if (files.length === 0) return showDropError('There are no files in what you dropped.');
  setState({ reading: files.length === 1 ? files[0].name : `${files.length} files`, error: undefined });
  try {
    const found = await callEngine('recognise', files);
    setState({ reading: undefined });
    if (found.type === 'other') return found;
    if (found.type === 'several') return { type: 'opened', url: sourceUrl(addDropped(files)) };
    const id = openSession({
      activity: 'opening',
      work: (id, onUpdate) =>
        found.type === 'transcript'
          ? callEngine('openRun', id, onUpdate)
          : callEngine('openSessionFile', id, files[0], onUpdate),
    });
    return { type: 'opened', url: sessionUrl({ type: 'saved', id }) };
  } catch (error) {
    if (!(error instanceof Error && error.name === 'AbortError')) showDropError(messageOf(error));
  }
}

export function showDropError(error: string): undefined {
  setState({ reading: undefined, error });
}

export async function fetchRecording(name: string): Promise<DroppedFile> {
  const response = await fetch(withBasePath(`/recordings/${name}`)).catch(() => undefined);
  if (!response?.ok) throw new Error('The recording could not be fetched. Check your connection.');
  return { name, blob: await response.blob() };
}

export const openRecording = (name: string): string =>
  openSession({
    activity: 'opening',
    work: async (id, onUpdate) => callEngine('openSessionFile', id, await fetchRecording(name), onUpdate),
  });

export const dismissDrop = (): void => setState({ error: undefined });

export function attach(files: DroppedFile[], refusal?: NoTranscript): void {
  const baseName = ({ name }: DroppedFile): string => name.replace(/^.*\//, '');
  const isUnique = (file: DroppedFile): boolean =>
    files.every((other) => other === file || baseName(other) !== baseName(file));
  const named = files.map((file) => (isUnique(file) ? { ...file, name: baseName(file) } : file));
  setState(({ attached }) => ({ attached: [...attached, ...named], isAsking: true, refusal }));
}

export function detach(file: DroppedFile): void {
  const attached = getState().attached.filter((other) => other !== file);
  setState({ attached, isAsking: attached.length > 0 || !!useQuestion.getState().text });
}

export const setQuestion = (text?: string): void => useQuestion.setState({ text });

export function dropQuestion(): void {
  setState({ attached: [], isAsking: false, refusal: undefined });
  setQuestion(undefined);
}

export const askAboutAttached = (question: string, settings: RunSettings): string =>
  startRun({ type: 'files', question, files: getState().attached, ...settings }, { onShown: dropQuestion });
