import { typedText } from '../../../agent/attachment-task';
import { presetById } from '../../../agent/presets';
import { auditCompaction, type CompactionAudit } from '../../../analysis/audit';
import { storyOf, type Story } from '../../../analysis/comparison/story';
import type { Finding } from '../../../analysis/findings/finding';
import { findingsOf } from '../../../analysis/findings/findings';
import { buildReport, openingsOf, type BuiltReport } from '../../../analysis/report/build-report';
import { secretsAmong } from '../../../core/text/mask';
import type { ReportRequest } from '../../../analysis/report/report';
import { traceText, withCauses, type TraceRange } from '../../../analysis/trace';
import { prepareWhatIf, type WhatIfBase } from '../../../analysis/what-if/base';
import { controlsOf } from '../../../analysis/what-if/controls';
import type { WhatIfFigures } from '../../../analysis/what-if/figures';
import { outcomesOf } from '../../../analysis/what-if/outcomes';
import { bestFirst, RANKED_PRESETS, type PolicyOutcome } from '../../../analysis/what-if/ranking';
import type { WhatIfSettings } from '../../../analysis/what-if/replay';
import {
  costCurve,
  keepWhatIf,
  quickWhatIf,
  whatIf,
  type CurvePoint,
  type WhatIf,
} from '../../../analysis/what-if/what-if';
import type { Block } from '../../../core/session/blocks';
import type { Controls } from '../../../core/session/replay-origin';
import type { Session } from '../../../core/session/session';
import { SCENARIO_CARDS } from '../../../demo/scenarios/catalogue';
import type { UpdateListener } from '../protocol';
import { annotationsOf } from './annotations';
import { contentsOf, job, readOnlyContents, sessionById } from './host';
import { openLog, sendLog } from './saved-sessions';
import { copyStoredTexts } from './stored';

/** Requests for figures that come closer together than this are taken as one drag of a slider. */
const DRAG_GAP_MS = 300;

let dragEnded = Promise.resolve();
let prepared: { session: Session; events: number; base: Promise<WhatIfBase> } | undefined;

/** The slow part of a what-if is done once, and again only if the session has changed. */
async function baseOf(id: string): Promise<WhatIfBase> {
  const [session, contents] = await Promise.all([sessionById(id), readOnlyContents()]);
  if (prepared?.session !== session || prepared.events !== session.events.length) {
    prepared = { session, events: session.events.length, base: prepareWhatIf(session, contents) };
  }
  const asked = prepared;
  // A text may have been out of reach only for a while.
  return asked.base.catch((error: unknown) => {
    if (prepared === asked) prepared = undefined;
    throw error;
  });
}

const replay = async (id: string, settings: WhatIfSettings): Promise<WhatIf> =>
  whatIf(await baseOf(id), settings);

const quickReplay = async (id: string, settings: WhatIfSettings): Promise<WhatIf> =>
  quickWhatIf(await baseOf(id), settings);

export async function whatIfFigures(id: string, settings: WhatIfSettings): Promise<WhatIfFigures> {
  const replaying = quickReplay(id, settings);
  const rest = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, DRAG_GAP_MS));
  dragEnded = replaying.then(rest, rest);
  const { session: _, ...figures } = await replaying;
  return figures;
}

async function untilDragEnds(): Promise<void> {
  for (let waited; waited !== dragEnded;) await (waited = dragEnded);
}

export const whatIfControls = (id: string, settings: WhatIfSettings): Promise<Controls> =>
  job('controls', async (signal) => controlsOf(await baseOf(id), settings, signal, untilDragEnds));

/** The usual presets, best first. It waits for a slider, as the controls do. */
export const whatIfRanking = (
  id: string,
  settings: Omit<WhatIfSettings, 'policy'>,
): Promise<PolicyOutcome[]> =>
  job('ranking', async (signal) => {
    const outcomes: PolicyOutcome[] = [];
    for (const preset of RANKED_PRESETS) {
      await untilDragEnds();
      outcomes.push(...(await outcomesOf(await baseOf(id), [presetById(preset)], settings, signal)));
    }
    return outcomes.sort(bestFirst);
  });

export const whatIfCurve = (
  id: string,
  settings: WhatIfSettings,
  thresholds: number[],
): Promise<CurvePoint[]> =>
  job('curve', async (signal) => {
    const points: CurvePoint[] = [];
    // Highest threshold first: each point then digests only a few more results, so a slider never waits long.
    for (const threshold of thresholds.toReversed()) {
      await untilDragEnds();
      points.unshift(...(await costCurve(await baseOf(id), settings, [threshold], signal)));
    }
    return points;
  });

export function openWhatIf(
  id: string,
  originalId: string,
  settings: WhatIfSettings,
  onUpdate: UpdateListener,
): Promise<void> {
  return openLog(id, onUpdate, async () => {
    const result = await replay(originalId, settings);
    await copyStoredTexts(id, result.session.events);
    await keepWhatIf(result, (await contentsOf(id)).store);
    return result.session.events;
  });
}

/** Sends a what-if's log, without saving it. */
export async function whatIfLog(
  id: string,
  settings: WhatIfSettings,
  onUpdate: UpdateListener,
): Promise<void> {
  await sendLog((await replay(id, settings)).session.events, onUpdate);
}

/** Traces a text through the session or, if `settings` are given, through that what-if. */
export function trace(
  id: string,
  thread: string,
  text: string,
  settings?: WhatIfSettings,
): Promise<TraceRange[]> {
  return job('trace', async (signal) => {
    if (!settings) return traceText(await sessionById(id), thread, text, await readOnlyContents(), signal);
    const { session } = await quickReplay(id, settings);
    return withCauses(await traceText(session, thread, text, session.contents, signal), session);
  });
}

export const audit = (id: string, thread: string, index: number): Promise<CompactionAudit> =>
  job('audit', async (signal) =>
    auditCompaction(await sessionById(id), thread, index, await readOnlyContents(), signal),
  );

export const findings = (id: string): Promise<Finding[]> =>
  job('findings', async (signal) => findingsOf(await sessionById(id), await readOnlyContents(), signal));

export const report = ({ sessions, ...options }: ReportRequest): Promise<BuiltReport> =>
  job('report', async (signal) => {
    const sources = [];
    for (const { id, whatIf: settings, name } of sessions) {
      const replayed = settings && (await replay(id, settings)).session;
      const session = replayed ?? (await sessionById(id));
      // A what-if that is not saved has no notes of its own.
      const annotations = replayed ? [] : (await annotationsOf(id)).annotations;
      sources.push({
        name,
        session,
        annotations,
        contents: replayed?.contents ?? (await readOnlyContents()),
      });
    }
    return buildReport(sources, { ...options, scenarios: SCENARIO_CARDS }, signal);
  });

export const story = (sessions: ReportRequest['sessions']): Promise<Story | undefined> =>
  job('story', async (signal) => {
    const sources = [];
    for (const { id, whatIf: settings } of sessions) {
      const replayed = settings && (await quickReplay(id, settings)).session;
      sources.push({
        session: replayed ?? (await sessionById(id)),
        contents: replayed?.contents ?? (await readOnlyContents()),
      });
    }
    return storyOf(sources, signal);
  });

/** Finds likely secrets in the full texts behind a session's labels, since a label may cut one short. */
export async function secretsOf(id: string): Promise<string[]> {
  return secretsAmong((await openingsOf(await sessionById(id), await readOnlyContents())).values());
}

/** What the user typed, for editing it. */
export const typedMessage = async ({ content }: Block): Promise<string> =>
  typedText(await (await readOnlyContents()).text(content));
