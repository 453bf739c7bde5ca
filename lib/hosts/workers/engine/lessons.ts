import type { Finding } from '../../../analysis/findings/finding';
import type { TraceRange } from '../../../analysis/trace';
import type { Content } from '../../../core/payload/content';
import type { SessionEvent } from '../../../core/session/events';
import type { PriceTable } from '../../../core/session/prices';
import { Session } from '../../../core/session/session';
import { loadCounter } from '../../../core/tokens/counter';
import { builtInModel } from '../../../demo/built-in-agent/built-in-model';
import { analyseRun } from '../../../demo/lessons/analyse-run';
import { checkFinishable } from '../../../demo/lessons/finishable';
import type { Lesson } from '../../../demo/lessons/format';
import type { LessonSettings } from '../../../demo/lessons/settings';
import { ScratchRuns } from '../../../demo/matrix/scratch-runs';
import type { DroppedFile } from '../protocol';
import { comparedRun, untilFirstStop } from './compared-runs';
import { job, readOnlyContents, storage } from './host';
import { openSessionFile } from './opening';
import { sandbox } from './reader-services';

export { readHandIns } from '../../../demo/lessons/read-hand-ins';

const PREFIX = 'lesson';
const RUNS_KEPT = 6;

export interface LessonLog {
  id: string;
  events: SessionEvent[];
  findings: Finding[];
  trace: TraceRange[];
}

/** A lesson's run, always by the built-in agent. `inUse` names the runs that the lesson still shows. */
export async function lessonRun(
  settings: LessonSettings,
  traced: string | undefined,
  inUse: string[],
): Promise<LessonLog> {
  const events: SessionEvent[] = [];
  const id = await comparedRun(
    { ...settings, policy: JSON.stringify(settings.policy) },
    (update) => void (update.type === 'log' && events.push(...update.events)),
    PREFIX,
  );
  const analysis = await analyseRun(Session.from(events), traced, await readOnlyContents());
  // A failure to remove old runs must not stop the lesson.
  await removeOldRuns([id, ...inUse]).catch(() => undefined);
  return { id, events, ...analysis };
}

/** Saves a recording as one of the lessons' runs, so that it is deleted in its turn. */
export async function lessonRecording(
  name: string,
  file: DroppedFile,
): Promise<Pick<LessonLog, 'id' | 'events'>> {
  const id = `${PREFIX}-${name}`;
  const events: SessionEvent[] = [];
  await openSessionFile(id, file, (update) => void (update.type === 'log' && events.push(...update.events)));
  await removeOldRuns([id]).catch(() => undefined);
  return { id, events };
}

/** Throws if a lesson cannot be finished. Its runs are made in memory, and not saved. */
export function tryLesson(lesson: Lesson, prices: PriceTable): Promise<void> {
  return job('try-lesson', async (signal) => {
    const scratch = new ScratchRuns(await loadCounter());
    await checkFinishable(lesson, async (settings, traced) => {
      const session = await scratch.run(settings, { model: builtInModel, signal, sandbox });
      signal.throwIfAborted();
      return { id: '', session, prices, ...(await analyseRun(session, traced, scratch.contents)) };
    });
  });
}

export async function textOf(content: Content): Promise<string> {
  return (await readOnlyContents()).text(content);
}

/** Old lesson runs can be made again, so they are deleted, except those that the user has continued. */
async function removeOldRuns(inUse: string[]): Promise<void> {
  const sessions = await storage();
  const runs = (await sessions.list()).filter(({ id }) => id.startsWith(`${PREFIX}-`));
  for (const { id } of runs.slice(RUNS_KEPT)) {
    if (inUse.includes(id) || (await sessions.isHeld(id))) continue;
    const events = await sessions.load(id);
    if (events && untilFirstStop(events).length === events.length) await sessions.remove(id);
  }
}
