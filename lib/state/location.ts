import { DEFAULT_POLICY } from '../core/policy/preset-data';
import { InputError } from '../core/text/errors';
import { pageIdOf, storedIdOf } from '../storage/served-store';

export type SessionSource =
  | { type: 'saved'; id: string }
  | { type: 'scenario'; scenario: string; policy: string; seed: number; budget?: number }
  | { type: 'served'; token: string; run?: string };

/** What the inspector shows. With none, it shows the session's outcome. */
export type Selection =
  | { type: 'step' }
  | { type: 'findings' }
  | { type: 'notes' }
  /** The system text and the tool definitions. */
  | { type: 'preamble' }
  | { type: 'block'; id: number; line?: number; offset?: number }
  | { type: 'handle'; name: string; line?: number; offset?: number }
  | { type: 'edit'; index: number; showsAudit?: boolean };

export interface WhatIfLocation {
  /** A preset's id, or a policy's JSON. */
  policy: string;
  budget?: number;
  keepsCompactions: boolean;
}

export interface ViewLocation {
  whatIf?: WhatIfLocation;
  thread?: string;
  step?: number;
  selection?: Selection;
}

export function sessionUrl(
  source: SessionSource,
  { thread, step, selection, whatIf }: ViewLocation = {},
): string {
  const fields = {
    ...sourceFields(source),
    thread,
    step,
    select: selection && selectionText(selection),
    line: selection && 'line' in selection ? selection.line : undefined,
    whatif: whatIf?.policy,
    'whatif-budget': whatIf?.budget,
    'whatif-compactions': whatIf?.keepsCompactions === false ? 'off' : undefined,
  };
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return `/session/?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

/** Whether a session is in the store on disk, which the local server reads, and not in this browser. */
export const isStored = (id: string): boolean => storedIdOf(id) !== undefined;

function sourceFields(source: SessionSource): Record<string, string | number | undefined> {
  if (source.type === 'saved')
    return isStored(source.id) ? { live: storedIdOf(source.id) } : { id: source.id };
  if (source.type === 'served') return { open: source.token, run: source.run };
  return { scenario: source.scenario, policy: source.policy, seed: source.seed, budget: source.budget };
}

function selectionText(selection: Selection): string {
  if (selection.type === 'block') return `b${selection.id}`;
  if (selection.type === 'edit') return `e${selection.index + 1}`;
  return selection.type === 'handle' ? selection.name : selection.type;
}

export function parseSource(params: URLSearchParams): SessionSource {
  const [id, stored, token, scenario] = ['id', 'live', 'open', 'scenario'].map((name) => params.get(name));
  if (id) return { type: 'saved', id };
  if (stored) return { type: 'saved', id: pageIdOf(stored) };
  if (token) return { type: 'served', token, run: params.get('run') ?? undefined };
  if (!scenario) throw new InputError('This link names no session or scenario.');
  return {
    type: 'scenario',
    scenario,
    policy: params.get('policy') || DEFAULT_POLICY,
    seed: requiredWhole(params, 'seed', 0) ?? 1,
    budget: requiredWhole(params, 'budget', 1),
  };
}

/** A part of the view that makes no sense is ignored: the session still opens. */
export function parseView(params: URLSearchParams): ViewLocation {
  const policy = params.get('whatif');
  const keepsCompactions = params.get('whatif-compactions') !== 'off';
  return {
    whatIf: policy ? { policy, budget: whole(params.get('whatif-budget'), 1), keepsCompactions } : undefined,
    thread: params.get('thread') ?? undefined,
    step: whole(params.get('step'), 1),
    selection: parseSelection(params.get('select') ?? '', whole(params.get('line'), 1)),
  };
}

function parseSelection(text: string, line: number | undefined): Selection | undefined {
  if (text === 'step' || text === 'findings' || text === 'notes' || text === 'preamble')
    return { type: text };
  if (text.startsWith('h_')) return { type: 'handle', name: text, line };
  const number = whole(text.slice(1), 1);
  if (number && text[0] === 'b') return { type: 'block', id: number, line };
  return number && text[0] === 'e' ? { type: 'edit', index: number - 1 } : undefined;
}

export const whole = (text: string | null, least: number): number | undefined =>
  text !== null && /^\d{1,15}$/.test(text) && Number(text) >= least ? Number(text) : undefined;

export function requiredWhole(params: URLSearchParams, name: string, least: number): number | undefined {
  const text = params.get(name);
  const value = whole(text, least);
  if (value !== undefined || !text) return value;
  throw new InputError(`The link's ${name} is "${text}". It must be a whole number, ${least} or more.`);
}

export const gameUrl = (id: string): string => `/play/?${new URLSearchParams({ id })}`;
