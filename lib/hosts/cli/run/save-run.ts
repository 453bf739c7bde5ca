import { mkdtemp, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { PayloadStore } from '../../../core/payload/store';
import type { Annotation } from '../../../core/session/annotations';
import type { Session } from '../../../core/session/session';
import { writeSessionFile } from '../../../core/session/session-file';
import { prepareOutput } from '../output-file';
import { note } from '../terminal';

/** Gives the path of the file, if it wrote one. */
type SaveRun = (
  session: Session,
  store: PayloadStore,
  work: { hasNewSteps: boolean; isPaidFor: boolean; annotations?: Annotation[] },
) => Promise<string | undefined>;

export const isCutShort = ({ stop }: Session): boolean =>
  stop?.reason === 'cancelled' || stop?.reason === 'error' || !!stop?.cap;

/** `grows` is the file that the run resumes. The new session holds all of it, so it can always be replaced. */
export async function prepareSaving(
  out: string | undefined,
  inputs: string[],
  grows?: string,
): Promise<SaveRun> {
  if (out === undefined) return rescue;
  const output = await prepareOutput(out, inputs);
  const isSuperseded =
    output.isTaken && !!grows && (await realpath(out)) === (await realpath(grows).catch(() => undefined));
  return async (session, store, { hasNewSteps, annotations }) => {
    if (output.isTaken && isCutShort(session) && !hasNewSteps) {
      note(`spillway: The run stopped before the model had answered, so ${out} was left as it was.`);
      return undefined;
    }
    const isUnfinished = isCutShort(session) && !isSuperseded;
    return output.write(writeSessionFile(session.events, store, annotations), { isUnfinished });
  };
}

/** Steps that were paid for are not lost to a fault, a cap or Ctrl-C, even with no `--out`. */
const rescue: SaveRun = async (session, store, { hasNewSteps, isPaidFor, annotations }) => {
  if (!isCutShort(session) || !isPaidFor || !hasNewSteps) return undefined;
  const path = join(await mkdtemp(join(tmpdir(), 'spillway-run-')), 'session.spillway');
  return (await prepareOutput(path, [])).write(writeSessionFile(session.events, store, annotations));
};
