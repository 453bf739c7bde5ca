import { create } from 'zustand';
import type { Session } from '../core/session/session';
import type { Selection, ViewLocation, WhatIfLocation } from './location';
import { panRange, rangeShowing, wholeRange, zoomRange, type StepRange } from './step-range';

const SPEEDS = [1, 2, 4, 16] as const;

interface ViewState {
  /** Undefined for the main thread. */
  thread?: string;
  step: number;
  lastStep: number;
  /** The playhead keeps to the newest step, until the user moves it. */
  isFollowing: boolean;
  /** The step that a link asked for. The playhead goes there once the run has reached it. */
  wantedStep?: number;
  selection?: Selection;
  whatIf?: WhatIfLocation;
  range?: StepRange;
  isPlaying: boolean;
  speed: number;
}

const INITIAL: ViewState = { step: 1, lastStep: 0, isFollowing: true, isPlaying: false, speed: 1 };

/** One playhead and one selection, shared by the chart, the transcript, the window and the inspector. */
export const useViewStore = create<ViewState>(() => INITIAL);
const { getState, setState } = useViewStore;

export function resetView({ step, ...view }: ViewLocation = {}): void {
  setState({ ...INITIAL, ...view, wantedStep: step }, true);
}

/** Called whenever the session has changed. */
export function fitViewTo(session: Session, isGrowing: boolean): void {
  const { thread: id, step, wantedStep, isFollowing } = getState();
  const thread = session.threads.get(id ?? '') ?? session.main;
  const lastStep = thread.steps.length;
  setState({ lastStep, thread: thread === session.main ? undefined : thread.id });
  if (wantedStep === undefined || (isGrowing && wantedStep > lastStep)) {
    movePlayhead(isFollowing ? lastStep : step, isFollowing);
  } else {
    movePlayhead(wantedStep, false);
    setState({ wantedStep: undefined });
  }
}

function movePlayhead(wanted: number, isFollowing: boolean): void {
  const { lastStep, range } = getState();
  const step = Math.max(1, Math.min(lastStep, Math.round(wanted)));
  setState({ step, isFollowing, range: range && rangeShowing(range, step, lastStep) });
}

export function goToStep(step: number): void {
  movePlayhead(step, step >= getState().lastStep);
  setState({ isPlaying: false, wantedStep: undefined });
}

/** Moves the playhead too, if a step is given. */
export function select(selection: Selection | undefined, step?: number): void {
  if (step !== undefined) goToStep(step);
  setState({ selection });
}

export function showThread(session: Session, thread: string): void {
  if (thread === (getState().thread ?? session.main.id)) return;
  resetView({ thread, whatIf: getState().whatIf });
  fitViewTo(session, false);
}

/** Keeps the playhead where it is, while the user writes about what it shows. */
export const holdPlayhead = (): void => setState({ isFollowing: false, isPlaying: false });

export function togglePlaying(): void {
  const { isPlaying, step, lastStep } = getState();
  if (!isPlaying) movePlayhead(step >= lastStep ? 1 : step, false);
  setState({ isPlaying: !isPlaying && lastStep > 1 });
}

export function playOn(steps: number): void {
  const { step, lastStep } = getState();
  if (step + steps >= lastStep) goToStep(lastStep);
  else movePlayhead(step + steps, false);
}

export function nextSpeed(): void {
  setState(({ speed }) => ({ speed: SPEEDS.find((faster) => faster > speed) ?? SPEEDS[0] }));
}

export function zoom(factor: number, anchor?: number): void {
  const { range, lastStep, step } = getState();
  const [from, to] = range ?? wholeRange(lastStep);
  const around = anchor ?? Math.min(to, Math.max(from, step - 0.5));
  setState({ range: zoomRange([from, to], factor, around, lastStep) });
}

export function pan(share: number): void {
  setState(({ range, lastStep }) => ({ range: range && panRange(range, share, lastStep) }));
}

export const fitAll = (): void => setState({ range: undefined });
