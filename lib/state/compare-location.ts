import { DEFAULT_POLICY } from '../core/policy/preset-data';
import { InputError } from '../core/text/errors';
import { madeForBudget } from '../demo/fair-budget';
import { SCENARIO_CARDS } from '../demo/scenarios/catalogue';
import { requiredWhole, whole } from './location';

export const FEWEST_LANES = 2;
export const MOST_LANES = 4;

const STARTING_WHAT_IFS = ['truncate', DEFAULT_POLICY];

interface UnderPolicies {
  /** Each is a preset's id, or a policy's JSON. */
  policies: string[];
  budget?: number;
}

interface ScenarioSource extends UnderPolicies {
  type: 'scenario';
  scenario: string;
  seed: number;
  /** The id of a model that runs in the browser. Absent for the built-in agent. */
  model?: string;
}
type WhatIfSource = UnderPolicies & { type: 'what-ifs'; id: string };
export type CompareSource = ScenarioSource | WhatIfSource | { type: 'saved'; ids: string[] };

export interface CompareView {
  /** The playhead's step. It defaults to the last. */
  step?: number;
  /** The slide's number, counted from 1. It is set only while presenting. */
  slide?: number;
  /** For the presentation's last slide, if the user has given them: runs a month, and dollars a month. */
  volume?: number;
  spend?: number;
}

type Field = [name: string, value: string | number | undefined];

export function compareUrl(source: CompareSource, { step, slide, volume, spend }: CompareView = {}): string {
  const fields: Field[] = [
    ...sourceFields(source),
    ['step', step],
    ['present', slide],
    ['volume', volume],
    ['spend', spend],
  ];
  const given = fields.filter(([, value]) => value !== undefined);
  return `/compare/?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

function sourceFields(source: CompareSource): Field[] {
  const each = (name: string, values: string[]): Field[] => values.map((value) => [name, value]);
  if (source.type === 'saved') return each('id', source.ids);
  const budget: Field = ['budget', source.budget];
  if (source.type === 'what-ifs') return [['id', source.id], ...each('whatif', source.policies), budget];
  return [
    ['scenario', source.scenario],
    ...each('policy', source.policies),
    ['seed', source.seed],
    budget,
    ['model', source.model],
  ];
}

export const scenarioComparison = (scenario: string): ScenarioSource => ({
  type: 'scenario',
  scenario,
  policies: SCENARIO_CARDS.find(({ id }) => id === scenario)?.contrast ?? ['none', DEFAULT_POLICY],
  seed: 1,
});

export const whatIfComparison = (id: string): WhatIfSource => ({
  type: 'what-ifs',
  id,
  policies: STARTING_WHAT_IFS,
});

/** The default presentation: the incident under our copies of two products that people run today, and our policy. */
export const PRESENTATION_URL = compareUrl(
  { ...scenarioComparison('incident'), policies: ['claude-code', 'codex', DEFAULT_POLICY] },
  { slide: 1 },
);

/**
 * The budget of every run, unless the user sets another: the scenario's own, or the one that a policy was made for.
 * A model in the browser has no room for the latter.
 */
export const usualBudget = ({ scenario, policies, model }: ScenarioSource): number | undefined =>
  (model ? undefined : madeForBudget(policies)) ?? SCENARIO_CARDS.find(({ id }) => id === scenario)?.budget;

export function laneCount(source: CompareSource): number {
  if (source.type === 'saved') return source.ids.length;
  return source.policies.length + (source.type === 'what-ifs' ? 1 : 0);
}

/** Undefined if the link names nothing to compare. */
export function parseCompareSource(params: URLSearchParams): CompareSource | undefined {
  const source = sourceOf(params);
  const count = source ? laneCount(source) : FEWEST_LANES;
  if (count >= FEWEST_LANES && count <= MOST_LANES) return source;
  throw new InputError(
    `A comparison takes ${FEWEST_LANES} to ${MOST_LANES} sessions, and this link names ${count}.`,
  );
}

function sourceOf(params: URLSearchParams): CompareSource | undefined {
  const all = (name: string): string[] => params.getAll(name).filter(Boolean);
  const [ids, whatIfs, policies] = [all('id'), all('whatif'), all('policy')];
  const scenario = params.get('scenario');
  const budget = requiredWhole(params, 'budget', 1);
  if (ids.length > 1 && whatIfs.length > 0) {
    throw new InputError(`What-ifs are of one session, and this link names ${ids.length}.`);
  }
  if (ids.length > 1) return { type: 'saved', ids };
  if (ids.length === 1) {
    return { type: 'what-ifs', id: ids[0], policies: whatIfs.length ? whatIfs : STARTING_WHAT_IFS, budget };
  }
  if (!scenario) return undefined;
  const seed = requiredWhole(params, 'seed', 0) ?? 1;
  return {
    type: 'scenario',
    scenario,
    policies: policies.length ? policies : scenarioComparison(scenario).policies,
    seed,
    budget,
    model: params.get('model') || undefined,
  };
}

/** A part of the view that makes no sense is ignored: the comparison still opens. */
export const parseCompareView = (params: URLSearchParams): CompareView => ({
  step: whole(params.get('step'), 1),
  slide: params.has('present') ? (whole(params.get('present'), 1) ?? 1) : undefined,
  volume: whole(params.get('volume'), 0),
  spend: whole(params.get('spend'), 0),
});
