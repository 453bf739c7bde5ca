import { useEffect, useMemo, useState } from 'react';
import { resolvePolicy } from '../agent/presets';
import type { ReportRequest } from '../analysis/report/report';
import type { WhatIfSettings } from '../analysis/what-if/replay';
import type { SessionEvent } from '../core/session/events';
import type { PriceTable } from '../core/session/prices';
import { Session } from '../core/session/session';
import { InputError, messageOf } from '../core/text/errors';
import { callEngine } from '../hosts/workers/engine-client';
import type { AgentSpec, UpdateListener, WorkDone } from '../hosts/workers/protocol';
import { agentFor, isFreeChoice, requireAgent } from './agent-settings';
import { usualBudget, type CompareSource } from './compare-location';
import { askToPersistOnce } from './durability';
import { sessionUrl } from './location';

const STOPPED = 'You stopped this comparison. The runs that had finished are saved.';

type LaneSpec =
  | { type: 'run'; scenario: string; seed: number; policy: string; budget?: number; model?: string }
  | { type: 'saved'; id: string }
  | { type: 'what-if'; id: string; policy: string; budget?: number; prices: PriceTable };

export interface LoadedLane {
  spec: LaneSpec;
  /** The saved session's id. For a what-if, it is the original's. */
  id: string;
  session: Session;
}

export interface Lanes {
  /** Set once all have loaded. */
  loaded?: LoadedLane[];
  /** How many lanes have loaded. */
  done: number;
  progress?: WorkDone;
  error?: string;
}

export interface LaneControls {
  /** Stops loading. The lanes that have loaded are kept for `retry`. */
  stop(): void;
  retry(): void;
}

function specsOf(source: CompareSource, prices: PriceTable): LaneSpec[] {
  if (source.type === 'saved') return source.ids.map((id) => ({ type: 'saved', id }));
  const { policies, budget } = source;
  if (source.type === 'scenario') {
    return policies.map((policy) => ({
      type: 'run',
      scenario: source.scenario,
      seed: source.seed,
      policy,
      budget: budget ?? usualBudget(source),
      model: source.model,
    }));
  }
  const { id } = source;
  return [
    { type: 'saved', id },
    ...policies.map((policy) => ({ type: 'what-if' as const, id, policy, budget, prices })),
  ];
}

function whatIfSettingsOf({ policy, budget, prices }: LaneSpec & { type: 'what-if' }): WhatIfSettings {
  return { policy: resolvePolicy(policy), budget, prices };
}

/** The lanes as the engine is asked about them. */
export const sessionsOf = (lanes: readonly LoadedLane[]): ReportRequest['sessions'] =>
  lanes.map(({ id, spec }) => ({ id, whatIf: spec.type === 'what-if' ? whatIfSettingsOf(spec) : undefined }));

async function loadLane(
  spec: LaneSpec,
  agent: AgentSpec | undefined,
  onProgress: (progress: WorkDone) => void,
): Promise<LoadedLane> {
  const events: SessionEvent[] = [];
  const id = await requestLog(spec, agent, (update) => {
    if (update.type === 'log') events.push(...update.events);
    else if (update.type === 'progress') onProgress(update.progress);
  });
  askToPersistOnce();
  return { spec, id, session: Session.from(events) };
}

/** A comparison starts from a link, so it never runs a model that could cost money. */
async function freeAgent(model?: string): Promise<AgentSpec | undefined> {
  if (!model) return undefined;
  if (!isFreeChoice(model)) {
    throw new InputError(
      `This link names the model “${model}”, which is not one that runs in this browser. Choose another under Model.`,
    );
  }
  const agent = agentFor(model);
  await requireAgent(agent);
  return agent;
}

async function requestLog(
  spec: LaneSpec,
  agent: AgentSpec | undefined,
  onUpdate: UpdateListener,
): Promise<string> {
  if (spec.type === 'run') return callEngine('comparedRun', { ...spec, agent }, onUpdate);
  if (spec.type === 'saved') await callEngine('loadSession', spec.id, onUpdate);
  else await callEngine('whatIfLog', spec.id, whatIfSettingsOf(spec), onUpdate);
  return spec.id;
}

/** Loads a comparison's sessions one after another. Changing one lane keeps the others. `source` must be memoised. */
export function useLanes(source: CompareSource, prices: PriceTable): Lanes & LaneControls {
  const specs = useMemo(() => specsOf(source, prices), [source, prices]);
  const [kept] = useState(() => new Map<string, LoadedLane>());
  const [state, setState] = useState<Lanes & { specs?: LaneSpec[] }>({ done: 0 });
  const [stopped, setStopped] = useState<LaneSpec[]>();
  const [attempt, setAttempt] = useState(0);
  const isStopped = stopped === specs;

  useEffect(() => {
    if (isStopped) return;
    let isWanted = true;
    const show = (lanes: Lanes): void => void (isWanted && setState({ ...lanes, specs }));
    const keys = specs.map((spec) => JSON.stringify(spec));
    for (const key of kept.keys()) if (!keys.includes(key)) kept.delete(key);

    async function loadAll(): Promise<void> {
      const loaded: LoadedLane[] = [];
      show({ done: 0 });
      const agent = await freeAgent(specs[0].type === 'run' ? specs[0].model : undefined);
      if (!isWanted) return;
      for (const [done, spec] of specs.entries()) {
        show({ done });
        const lane =
          kept.get(keys[done]) ?? (await loadLane(spec, agent, (progress) => show({ done, progress })));
        if (!isWanted) return;
        kept.set(keys[done], lane);
        loaded.push(lane);
      }
      show({ loaded, done: loaded.length });
    }
    loadAll().catch((error: unknown) => show({ done: 0, error: messageOf(error) }));
    return () => {
      isWanted = false;
      callEngine('cancel', 'compare').catch(() => undefined);
    };
  }, [specs, kept, isStopped, attempt]);

  const lanes = isStopped ? { done: 0, error: STOPPED } : state.specs === specs ? state : { done: 0 };
  return {
    ...lanes,
    stop: () => setStopped(specs),
    retry() {
      setStopped(undefined);
      setAttempt(attempt + 1);
    },
  };
}

/** A lane in the workbench. A what-if is not saved, so it opens over its original. */
export function workbenchUrl({ id, spec }: LoadedLane, step: number): string {
  const whatIf =
    spec.type === 'what-if'
      ? { policy: spec.policy, budget: spec.budget, keepsCompactions: true }
      : undefined;
  return sessionUrl({ type: 'saved', id }, { step, whatIf });
}
