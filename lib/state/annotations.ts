import { create } from 'zustand';
import {
  anchorOf,
  placeAnnotations,
  type Annotation,
  type AnnotationTarget,
  type PlacedAnnotation,
} from '../core/session/annotations';
import { messageOf } from '../core/text/errors';
import { callEngine } from '../hosts/workers/engine-client';
import { ANNOTATIONS_CHANNEL } from '../storage/browser/annotations';
import { randomId } from './ids';
import { useSessionStore } from './session-store';

interface AnnotationsState {
  /** The session that they belong to. */
  id?: string;
  saved: Annotation[];
  /** In the order of the session, each where its step or block is now. */
  placed: PlacedAnnotation[];
  fault?: string;
}

const NONE: AnnotationsState = { saved: [], placed: [] };

/** The open session's annotations, which follow every change that any tab makes. */
export const useAnnotations = create<AnnotationsState>(() => NONE);
const { getState, setState } = useAnnotations;

function place(saved: Annotation[]): void {
  const { session } = useSessionStore.getState();
  if (session) setState({ saved, placed: placeAnnotations(session, saved) });
}

async function load(id: string): Promise<void> {
  const { annotations, fault } = await callEngine('annotationsOf', id).catch((error: unknown) => ({
    annotations: getState().saved,
    fault: messageOf(error),
  }));
  if (getState().id !== id) return;
  setState({ fault });
  place(annotations);
}

function followSession(): void {
  const { id, session } = useSessionStore.getState();
  const shown = session && id;
  if (shown === getState().id) return getState().saved.length > 0 ? place(getState().saved) : undefined;
  setState({ ...NONE, id: shown }, true);
  if (shown) void load(shown);
}

if (typeof window !== 'undefined') {
  followSession();
  useSessionStore.subscribe(({ revision }, before) => revision !== before.revision && followSession());
  new BroadcastChannel(ANNOTATIONS_CHANNEL).onmessage = ({ data: id }: MessageEvent<string>) =>
    id === getState().id && void load(id);
}

async function change(added?: Annotation, withdrawn?: string): Promise<void> {
  const id = getState().id!;
  await callEngine('changeAnnotations', id, added, withdrawn);
  await load(id);
}

/** If two tabs edit the same annotation, both new wordings are kept. */
export async function saveAnnotation(
  target: AnnotationTarget,
  text: string,
  replaces?: string,
): Promise<void> {
  const earlier = getState().saved.find(({ id }) => id === replaces);
  const about = earlier ?? { ...anchorOf(useSessionStore.getState().session!, target), time: Date.now() };
  await change({ ...about, id: randomId(), text }, replaces);
}

export const deleteAnnotation = (id: string): Promise<void> => change(undefined, id);
