import { builtInModel } from '@/lib/demo/built-in-agent/built-in-model';
import { analyseRun } from '@/lib/demo/lessons/analyse-run';
import type { Runner } from '@/lib/demo/lessons/marking';
import { runScenario } from '@/lib/demo/scenarios/run-scenario';
import { newContents } from '../payload/contents';

const contents = newContents();
const sessions = new Map<string, ReturnType<typeof runScenario>>();

/** Lessons share many runs, so each is made once. */
export const runner: Runner = async (settings, traced) => {
  const id = JSON.stringify(settings);
  if (!sessions.has(id)) sessions.set(id, runScenario({ ...settings, model: builtInModel, contents }));
  const session = await sessions.get(id);
  return { id, session, ...(await analyseRun(session, traced, contents)) };
};
