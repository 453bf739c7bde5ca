import { create } from 'zustand';
import { MAIN_THREAD } from '../core/session/defaults';
import type { SessionEvent } from '../core/session/events';
import { Session } from '../core/session/session';
import { messageOf } from '../core/text/errors';
import type { LearnerMove, Turn } from '../demo/learner';
import { callEngine } from '../hosts/workers/engine-client';
import {
  SERVED_JOB,
  type Pace,
  type RunSettings,
  type RunSpec,
  type SessionUpdate,
  type StoredStatus,
  type UpdateListener,
  type WorkDone,
} from '../hosts/workers/protocol';
import { requireAgent } from './agent-settings';
import { answerApproval, approve } from './approvals';
import { askToPersistOnce, markUnsaved } from './durability';
import { randomId } from './ids';
import { isStored, type SessionSource, type ViewLocation } from './location';
import { fitViewTo, resetView, select, showThread, useViewStore } from './view-store';

export type { RunSettings, StoredStatus, WorkDone };
export type Activity = 'idle' | 'opening' | 'running' | 'watching';

interface SessionState {
  id?: string;
  /** What the address bar names. Once a scenario has run, this changes to the saved session. */
  source?: SessionSource;
  session?: Session;
  /** A session grows in place, so this is what tells views that it has changed. */
  revision: number;
  activity: Activity;
  progress?: WorkDone;
  /** The text that the model is writing now. `retry` says why a call is being repeated. */
  streamed?: { text: string; thread: string };
  retry?: string;
  /** `pausing` once the user asks for a pause, and `held` once the run has stopped between two steps. */
  pace?: 'pausing' | 'held';
  /** The request that waits for the user, who is playing the model. */
  turn?: Turn;
  /** The served files hold several runs, and none is chosen yet. */
  hasSeveral?: boolean;
  /** Set while the open session is one in the store on disk. */
  stored?: StoredStatus;
  error?: string;
  warning?: string;
  /** The file that was being followed is gone, unreadable or replaced. `warning` says which. */
  isStalled?: boolean;
}

export const useSessionStore = create<SessionState>(() => ({ revision: 0, activity: 'idle' }));
const { getState, setState } = useSessionStore;

// What the user has picked must not move away when the agent that they are watching takes another step.
useViewStore.subscribe(({ selection, isFollowing }, before) => {
  const isPicked = selection && selection !== before.selection && selection.type !== 'findings';
  const { activity, session } = getState();
  if (isPicked && isFollowing && activity === 'watching' && session)
    useViewStore.setState({ isFollowing: false });
});

interface Opening {
  id?: string;
  source?: SessionSource;
  view?: ViewLocation;
  activity: Activity;
  /** Called once there is a log to show. Clear the user's input only then, so that a failed start loses nothing. */
  onShown?(): void;
  work(id: string, onUpdate: UpdateListener): Promise<void>;
}

let openings = 0;

/** Makes a session the open one, in place of any other, and returns its id. */
export function openSession({ id = randomId(), source, view, activity, ...opening }: Opening): string {
  cancelActivity();
  setState(
    { id, source: source ?? { type: 'saved', id }, activity, revision: getState().revision + 1 },
    true,
  );
  resetView(view);
  follow(id, opening);
  return id;
}

/** Shows a job's updates, until another takes its place. */
function follow(id: string, { work, onShown }: Pick<Opening, 'work' | 'onShown'>): void {
  const opening = ++openings;
  const ended = {
    activity: 'idle',
    progress: undefined,
    streamed: undefined,
    retry: undefined,
    pace: undefined,
    turn: undefined,
  } as const;
  function finish(state: Partial<SessionState>): void {
    if (opening !== openings) return;
    setState({ ...ended, ...state });
    answerApproval('no');
  }

  let staged: Session | undefined;
  function apply(update: SessionUpdate): void {
    if (update.type === 'named') id = update.id;
    if (update.type === 'warning' && update.isUnsaved !== undefined) markUnsaved(id, update.isUnsaved);
    if (opening !== openings) return;
    if (update.type === 'revised') return show((staged = staged!.revise(update.revision)));
    if (update.type !== 'events' && update.type !== 'log') return applyStatus(update);
    if (!staged || (update.type === 'log' && update.isFirst)) staged = Session.from(update.events);
    else for (const event of update.events) staged.append(event);
    if (update.type === 'log' && !update.isLast) return;
    if (update.type === 'events') {
      const last = update.events.at(-1);
      // A sub-agent's stop does not end the run, and a stored session may be resumed by its agent.
      if (last?.type === 'stop' && last.thread === MAIN_THREAD && !isStored(id))
        finish({ source: { type: 'saved', id } });
      onShown?.();
      onShown = undefined;
    }
    show(staged);
  }

  work(id, apply).then(
    () => finish({ source: { type: 'saved', id } }),
    (error: unknown) => finish({ error: messageOf(error) }),
  );
}

function applyStatus(update: Exclude<SessionUpdate, { type: 'events' | 'log' | 'revised' }>): void {
  switch (update.type) {
    case 'progress':
      return setState({ progress: update.progress });
    case 'warning':
      return setState({ warning: update.message, isStalled: update.isStalled });
    case 'streamed':
      return setState({ streamed: update, ...(update.text && { retry: undefined }) });
    case 'turn':
      return setState({ turn: update.turn });
    case 'retry':
      return setState({ retry: update.message });
    case 'paused':
      // The user may have resumed the run while this message was on its way.
      return setState(({ pace }) => ({ pace: pace && (update.isPaused ? 'held' : 'pausing') }));
    case 'several':
      return setState({ hasSeveral: true });
    case 'named':
      return setState({ id: update.id });
    case 'stored':
      return setState({ stored: update.status, activity: 'watching' });
    case 'served': {
      const { session } = getState();
      if (session && update.thread && !useViewStore.getState().thread) showThread(session, update.thread);
      return setState({ activity: update.isWatching ? 'watching' : 'idle' });
    }
  }
}

function show(session: Session, isLive = getState().activity === 'running'): void {
  if (!getState().stored) askToPersistOnce();
  fitViewTo(session, isLive);
  setState(({ revision }) => ({ session, revision: revision + 1, progress: undefined, retry: undefined }));
}

export function cancelActivity(): void {
  const { id, source, activity } = getState();
  const job = source?.type === 'served' && activity !== 'running' ? SERVED_JOB : id;
  if (job && activity !== 'idle') callEngine('cancel', job).catch(() => undefined);
  answerApproval('no');
}

const runWork =
  (spec: RunSpec): Opening['work'] =>
  async (id, onUpdate) => {
    const opening = openings;
    await requireAgent(spec.agent);
    // The user may have opened something else during a download.
    if (opening !== openings) return;
    return callEngine('run', id, spec, onUpdate, approve);
  };

export const startRun = (spec: RunSpec, opening: Pick<Opening, 'source' | 'view' | 'onShown'> = {}): string =>
  openSession({ ...opening, activity: 'running', work: runWork(spec) });

/** Goes on with the open session, which stays on screen. */
export function resumeRun(spec: RunSpec & { type: 'resume' }, onShown?: () => void): void {
  const { id } = getState();
  if (!id) return;
  setState({ activity: 'running', error: undefined });
  // The overview is where the answer will be.
  select(undefined, Infinity);
  follow(id, { work: runWork(spec), onShown });
}

export function setPace(pace: Pace): void {
  const { id } = getState();
  if (!id) return;
  setState({ pace: pace === 'run' ? undefined : 'pausing' });
  callEngine('setPace', id, pace).catch(() => undefined);
}

export function makeMove(move: LearnerMove): void {
  const { id, turn } = getState();
  if (!id || !turn) return;
  setState({ turn: undefined });
  callEngine('makeMove', id, move).catch((error: unknown) => setState({ error: messageOf(error) }));
}

/** The last session that a link opened. */
let linkedId: string | undefined;

/** Opens what a link names, unless it is open already. */
export function openSource(source: SessionSource, view: ViewLocation): void {
  const current = getState();
  // A link that failed is tried again. A dropped file or a new run cannot be, so its error stays on screen.
  const hasFailed = current.id === linkedId && !current.session && current.error;
  if (JSON.stringify(source) === JSON.stringify(current.source) && !hasFailed) return;
  if (source.type === 'scenario') {
    startRun(source, { source, view });
  } else if (source.type === 'served') {
    openSession({
      source,
      view,
      activity: 'opening',
      work: (id, onUpdate) => callEngine('openServed', id, source, onUpdate),
    });
  } else {
    const method = isStored(source.id) ? 'followStored' : 'loadSession';
    const work: Opening['work'] = (id, onUpdate) => callEngine(method, id, onUpdate);
    openSession({ id: source.id, view, activity: 'opening', work });
  }
  linkedId = getState().id;
}

/** Has the engine log one more event of the open session, and shows it. */
async function logEvent(log: (id: string) => Promise<SessionEvent>): Promise<void> {
  const { id, session } = getState();
  if (!id || !session) return;
  session.append(await log(id));
  if (getState().session === session) show(session);
}

export const editBudget = (tokens: number): Promise<void> =>
  logEvent((id) => callEngine('setBudget', id, tokens));

export const expireHandle = (name: string): Promise<void> =>
  logEvent((id) => callEngine('expireHandle', id, name));

/** Shows events that another tab has written. */
export function appendToOpenSession(events: SessionEvent[]): void {
  const { session } = getState();
  if (!session) return;
  for (const event of events) session.append(event);
  show(session, true);
}

export const reloadOpenSession = (id: string): void =>
  follow(id, { work: (_, onUpdate) => callEngine('loadSession', id, onUpdate) });

export async function saveAgain(id: string): Promise<void> {
  await callEngine('saveAgain', id);
  markUnsaved(id, false);
  if (getState().id === id) setState({ warning: undefined });
}

export function closeSession(id: string): void {
  markUnsaved(id, false);
  if (getState().id !== id) return;
  cancelActivity();
  openings++;
  setState({ revision: getState().revision + 1, activity: 'idle' }, true);
}
