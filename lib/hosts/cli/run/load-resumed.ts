import { basename } from 'node:path';
import { liveThread } from '../../../agent/log-position';
import type { Model } from '../../../agent/model';
import type { Policy } from '../../../agent/policy';
import type { Contents } from '../../../core/payload/contents';
import type { Annotation } from '../../../core/session/annotations';
import { forkLog } from '../../../core/session/fork';
import { Session } from '../../../core/session/session';
import { InputError } from '../../../core/text/errors';
import { loadTranscript } from '../transcripts/load-transcript';
import { findTranscript, pathsToKeep, readFiles } from '../transcripts/transcript-files';

export interface ResumeFlags {
  run?: number;
  step?: number;
  policy?: string;
  budget?: number;
  model?: string;
}

interface Resumed {
  session: Session;
  contents: Contents;
  /** The file's notes, which go on into the file that the run saves. A fork starts with none. */
  annotations?: Annotation[];
  /** What `--out` may not replace. */
  inputs: string[];
  /** The path of the `.spillway` file, if the run adds to it and so may replace it. */
  grows?: string;
}

/** The session in a file, or with `--step`, a fork of it. */
export async function loadResumed(
  path: string,
  flags: ResumeFlags,
  policy: Policy,
  model: Model,
): Promise<Resumed> {
  const files = await findTranscript(path);
  const { session, contents, runs, annotations } = await loadTranscript(await readFiles(files), {
    run: flags.run,
  });
  const thread = liveThread(session);
  const lastModel = thread.steps.findLast((step) => !step.refused)?.model ?? session.start.model;
  if (flags.model === undefined && lastModel !== model.id) {
    throw new InputError(
      `The session ran with ${lastModel ?? 'another model'}. Give --model and --base-url, or --model ${model.id}.`,
    );
  }
  const { step, budget } = flags;
  if (step === undefined) {
    return {
      session,
      contents,
      annotations,
      ...(runs || files[0].stored ? { inputs: pathsToKeep(files) } : { inputs: [], grows: files[0].path }),
    };
  }

  const from = { session: basename(path), thread: thread.id, step };
  const keepsPolicy = flags.policy === undefined && session.start.policy !== null;
  const fork = forkLog(session, from, { model: model.id, budget, ...(!keepsPolicy && { policy }) });
  return { session: Session.from(fork), contents, inputs: pathsToKeep(files) };
}
