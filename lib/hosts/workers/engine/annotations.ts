import type { Annotation } from '../../../core/session/annotations';
import { messageOf } from '../../../core/text/errors';
import { checkLimit } from '../../../core/text/limits';
import { ANNOTATIONS_CHANNEL, BrowserAnnotations } from '../../../storage/browser/annotations';

const saved = new BrowserAnnotations();
/** Those that came in a file and that the browser would not store. They can still be read, and exported again. */
const unsaved = new Map<string, { annotations: readonly Annotation[]; fault: string }>();

function announce(id: string): void {
  const channel = new BroadcastChannel(ANNOTATIONS_CHANNEL);
  channel.postMessage(id);
  channel.close();
}

/** A session's annotations. `fault` says why that may not be all of them, or why some are not saved. */
export async function annotationsOf(id: string): Promise<{ annotations: Annotation[]; fault?: string }> {
  let { annotations, fault }: { annotations: readonly Annotation[]; fault?: string } = unsaved.get(id) ?? {
    annotations: [],
  };
  try {
    annotations = [...(await saved.list(id)), ...annotations];
  } catch (error) {
    fault ??= `Saved notes could not be read. ${messageOf(error)}`;
  }
  return { annotations: [...new Map(annotations.map((one) => [one.id, one])).values()], fault };
}

/** Adds an annotation, withdraws one, or does both for an edit. */
export async function changeAnnotations(id: string, added?: Annotation, withdrawn?: string): Promise<void> {
  checkLimit('annotationCharacters', added?.text.length ?? 0, 'This note');
  await saved.change(id, [...(unsaved.get(id)?.annotations ?? []), ...(added ? [added] : [])], withdrawn);
  unsaved.delete(id);
  announce(id);
}

/** Joins a session file's annotations to those that the session has here. */
export async function adoptAnnotations(id: string, annotations: readonly Annotation[]): Promise<void> {
  if (annotations.length === 0) return;
  await saved.change(id, annotations).catch((error: unknown) => {
    unsaved.set(id, { annotations, fault: `This file's notes are not saved here. ${messageOf(error)}` });
  });
  announce(id);
}

export async function removeAnnotations(id: string): Promise<void> {
  unsaved.delete(id);
  // A browser that refuses storage holds none, and the session must still be deleted.
  if ((await annotationsOf(id)).fault === undefined) await saved.removeAll(id);
}
