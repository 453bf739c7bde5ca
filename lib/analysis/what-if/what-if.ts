import type { PayloadStore } from '../../core/payload/store';
import { withArrivalThreshold } from '../../core/policy/arrival-threshold';
import { calibrated } from '../../core/session/calibration';
import { payloadsOf } from '../../core/session/session-store';
import { totalsBy, totalsOf } from '../../core/session/totals';
import type { WhatIfBase } from './base';
import { costOfReplay, replayBothEnds } from './both-ends';
import { controlsOf } from './controls';
import { costRangeOf, figuresOf, type WhatIfFigures } from './figures';
import { THOROUGH } from './habits';
import { notesOn } from './notes';
import { Replay, type ReplayedSession, type WhatIfSettings } from './replay';

export interface WhatIf extends WhatIfFigures {
  session: ReplayedSession;
}

export interface CurvePoint {
  threshold: number;
  /** The cautious estimate. */
  costUsd: number;
  hopefulCostUsd: number;
  retrievals: number;
  lost: number;
  overflowStep: number | null;
}

/** Replays the recorded actions under another policy or budget, and compares the outcome with the original. */
export async function whatIf(
  base: WhatIfBase,
  settings: WhatIfSettings,
  signal?: AbortSignal,
): Promise<WhatIf> {
  const result = await quickWhatIf(base, settings, signal);
  const { session } = result;
  const thorough = await new Replay(base, settings, THOROUGH, signal).run();
  const more = {
    wholeBlockCostUsd: costOfReplay(thorough),
    controls: await controlsOf(base, settings, signal),
  };
  Object.assign(session.origin.comparison!, more);
  return { ...result, ...more };
}

/** A what-if without the further replays that its controls take, for a slider to follow. */
export async function quickWhatIf(
  base: WhatIfBase,
  settings: WhatIfSettings,
  signal?: AbortSignal,
): Promise<WhatIf> {
  const { session: recorded, calibrations } = base;
  const [replay, hopeful] = await replayBothEnds(base, settings, signal);
  const { session, origin, facts } = replay;

  const table = origin.prices;
  const own = totalsOf(recorded, table);
  const reported = own.basis === 'reported' ? own : undefined;
  origin.comparison = {
    recorded: totalsBy(recorded, { basis: 'estimated', table, calibrationOf: ({ id }) => calibrations[id] }),
    hopefulCostUsd: costOfReplay(hopeful),
    reportedCostUsd: reported?.costUsd ?? null,
    countedCostUsd: reported ? undefined : own.costUsd,
    overflows: replay.overflows,
    facts: facts.counts,
    needs: facts.needs,
    recordedSizes: Object.fromEntries(
      [...recorded.threads].map(([id, { steps }]) => [
        id,
        steps.map(({ tokens }) => calibrated(tokens, calibrations[id])),
      ]),
    ),
    notes: notesOn(base, replay, settings.policy, reported),
  };
  return { session, ...figuresOf(session)! };
}

/** The cost at each threshold for offloading on arrival, in tokens. */
export async function costCurve(
  base: WhatIfBase,
  settings: WhatIfSettings,
  thresholds: readonly number[],
  signal?: AbortSignal,
): Promise<CurvePoint[]> {
  const points: CurvePoint[] = [];
  for (const threshold of thresholds) {
    const policy = withArrivalThreshold(
      settings.policy,
      threshold,
      settings.budget ?? base.session.budget.tokens,
    );
    const result = await quickWhatIf(base, { ...settings, policy }, signal);
    const { replayed, facts, overflowStep } = result;
    const [hopefulCostUsd, costUsd] = costRangeOf(result);
    const { retrievals } = replayed;
    points.push({ threshold, costUsd, hopefulCostUsd, retrievals, lost: facts.lost, overflowStep });
  }
  return points;
}

/** Stores the text that a what-if made, so that its log can be saved in the original's store. */
export const keepWhatIf = ({ session }: WhatIf, store: PayloadStore): Promise<void> =>
  session.contents.saveAdded(store, payloadsOf(session.events));
