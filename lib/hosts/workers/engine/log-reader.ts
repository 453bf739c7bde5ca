import type { Annotation } from '../../../core/session/annotations';
import type { SessionEvent } from '../../../core/session/events';
import { isSessionBlob, readSessionFile } from '../../../core/session/session-file';
import { InputError } from '../../../core/text/errors';
import { importRun } from '../../../import/import-run';
import type { TranscriptRun } from '../../../import/read-transcripts';
import type { DroppedFile, UpdateListener } from '../protocol';
import { fileBytes } from './blobs';
import { contentsOf, payloadsFor, priced } from './host';

/** Whether this is a session file. The extension is enough, so that a damaged one gets a session file's error. */
export async function isSaved(files: DroppedFile[]): Promise<boolean> {
  if (files.length !== 1) return false;
  const [{ name, blob }] = files;
  return name.endsWith('.spillway') || (await isSessionBlob(blob));
}

/** Reads a log, storing its text and reporting progress. */
export class LogReader {
  /** Those of the session file that was read last. */
  annotations: Annotation[] = [];
  private percent = 0;

  constructor(
    private readonly id: string,
    private readonly onUpdate: UpdateListener,
    private readonly signal: AbortSignal,
  ) {}

  readonly onCounted = (share: number): void => {
    if (Math.floor(share * 100) === this.percent) return;
    this.percent = Math.floor(share * 100);
    void this.onUpdate({ type: 'progress', progress: { label: 'Counting and storing', share } });
  };

  async fromRun(run: TranscriptRun): Promise<SessionEvent[]> {
    return importRun(run, await contentsOf(this.id), { signal: this.signal, onProgress: this.onCounted });
  }

  async fromSessionFile({ name, blob }: DroppedFile): Promise<SessionEvent[]> {
    const onProgress = (bytes: number): void =>
      void this.onUpdate({ type: 'progress', progress: { label: name, share: bytes / blob.size } });
    return readSessionFile(fileBytes({ name, blob }), await payloadsFor(this.id), {
      signal: this.signal,
      onProgress,
      onAnnotations: (annotations) => (this.annotations = annotations),
    }).then(priced, (error: unknown) => {
      throw error instanceof InputError ? new InputError(`${name}: ${error.message}`) : error;
    });
  }
}
