import type { ThreadHistory } from '../analysis/spend/history';
import { summarise, type Heading } from '../analysis/spend/summarise';
import type { SessionSummary } from '../analysis/spend/summary';
import { MAIN_THREAD } from '../core/session/defaults';
import { textLabel } from '../core/session/labels';
import { baseName } from '../core/text/paths';
import { copyString } from '../core/text/strings';
import { flatten, type ThreadTree } from '../import/join-threads';
import { titleOf, type ThreadBuilder } from '../import/thread-builder';
import type { Response } from '../import/transcript';

/** Gemini CLI's files do not name their project, but the folder that holds them does. */
const GEMINI_PROJECT = /[\\/]tmp[\\/]([^\\/]+)[\\/]chats[\\/]/;

export const responsesOf = ({ entries }: ThreadBuilder): Response[] =>
  entries.filter((entry) => entry.type === 'response');

/** The order in which an import numbers them: each sub-agent at the call that started it, or else at the end. */
function inLogOrder(tree: ThreadTree): ThreadBuilder[] {
  const { thread, children } = tree;
  const places = new Map(
    children.map((child) => [child, child.startedBy ? thread.entries.indexOf(child.startedBy) : -1]),
  );
  const placeOf = (child: ThreadTree): number =>
    places.get(child)! < 0 ? thread.entries.length : places.get(child)!;
  return [thread, ...children.toSorted((a, b) => placeOf(a) - placeOf(b)).flatMap(inLogOrder)];
}

/** `relayed` are the calls of sub-agents that the main file repeats. They count if those agents' files are missing. */
export async function summariseRun(
  main: ThreadTree,
  place: Pick<Heading, 'id' | 'source'>,
  relayed: readonly Response[],
): Promise<SessionSummary> {
  const { thread, file } = main;
  const heading: Heading = {
    ...place,
    key: thread.keys.at(file.format === 'claude-code' && !thread.parentKey ? -1 : 0) ?? '',
    title: copyString(titleOf(thread) || textLabel(baseName(file.name))),
    agent: file.format,
    project: thread.project || (GEMINI_PROJECT.exec(file.name)?.[1] ?? ''),
    policy: '',
    gaps: flatten(main).some((tree) => tree.file.skipped.length > 0) ? ['damaged'] : [],
  };
  const threads = inLogOrder(main);
  const steps = threads.flatMap(responsesOf);
  // This is the workbench's rule for when to count tokens in place of the reported ones.
  if (steps.length > 0 && steps.filter(({ usage }) => usage).length * 2 <= steps.length) {
    return (await import('./summarise-logs')).summariseCounted(main, heading);
  }
  const ids = new Set(steps.map(({ id }) => id));
  const orphans = relayed.filter(({ id, usage }) => id && usage && !ids.has(id));
  if (orphans.length > 0) heading.gaps.push('missing-sub-agent');
  const model = responsesOf(thread).find((response) => response.model)?.model ?? thread.model;
  const histories = threads.map(({ title, entries, copied, abandoned }, at): ThreadHistory => ({
    id: at === 0 ? MAIN_THREAD : `agent-${at}`,
    title,
    model,
    entries,
    copied,
    otherCalls: [
      ...abandoned.filter(({ usage }) => usage).map((call) => ({ ...call, kind: 'abandoned' as const })),
      ...(at === 0 ? orphans : []).map((call) => ({ ...call, kind: 'other' as const })),
    ],
  }));
  return summarise(heading, histories);
}
