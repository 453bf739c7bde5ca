import { attachmentsOf } from '../../../agent/attachment-task';
import type { SessionEvent } from '../../../core/session/events';
import { expiryByHand } from '../../../core/session/expiry';
import { isOpenGame } from '../../../core/session/model-names';
import { agentName } from '../../../core/session/other-agents';
import { Session } from '../../../core/session/session';
import { writeSessionFile } from '../../../core/session/session-file';
import type { SavedSession, SessionSummary } from '../../../core/session/session-store';
import { formatName } from '../../../core/session/transcript-formats';
import { formatList, plural } from '../../../core/text/format';
import type { UpdateListener } from '../protocol';
import { annotationsOf, removeAnnotations } from './annotations';
import { blobOf } from './blobs';
import {
  cancel,
  readOnlyContents,
  rememberSession,
  savedSession,
  sessionById,
  storage,
  whileStopped,
  writeSession,
} from './host';

const EVENTS_PER_MESSAGE = 500;

/** "app.log", "app.log and db.log", or "app.log and 11 more files". */
function fileNames(session: Session): string {
  const names = attachmentsOf(session).map(({ name }) => name);
  return formatList(names.length > 2 ? [names[0], plural(names.length - 1, 'more file')] : names);
}

function originWords({ origin, forkedFrom, restartedFrom }: Session['start'], hasFiles: boolean): string {
  if (forkedFrom) return `fork from step ${forkedFrom.step}`;
  if (restartedFrom) return 'restarted from a summary';
  switch (origin.type) {
    case 'scenario':
      return `${origin.scenario}, seed ${origin.seed}`;
    case 'task':
      return hasFiles ? '' : 'chat';
    case 'import':
      return `${formatName(origin.format)}${origin.generated ? ', generated example' : ''}`;
    case 'live':
      return agentName(origin.agent) || 'recorded live';
    case 'replay':
      return 'what-if';
  }
}

export function summaryOf(session: Session): SessionSummary {
  const { start, main, stop } = session;
  const files = fileNames(session);
  return {
    title: start.title,
    detail: [files, originWords(start, !!files), start.policy?.name].filter(Boolean).join(' · '),
    steps: main.steps.filter((step) => !step.refused).length,
    stop: stop?.reason ?? null,
    passed: stop?.grade?.passed ?? null,
    ...(isOpenGame(session) && { isOpenGame: true }),
  };
}

/** The page shows a log when it has the last message, which waits for `ready`. */
export async function sendLog(
  events: SessionEvent[],
  onUpdate: UpdateListener,
  ready?: Promise<void>,
): Promise<void> {
  for (let start = 0; start < events.length; start += EVENTS_PER_MESSAGE) {
    const end = start + EVENTS_PER_MESSAGE;
    const isLast = end >= events.length;
    if (isLast) await ready;
    await onUpdate({ type: 'log', events: events.slice(start, end), isFirst: start === 0, isLast });
  }
}

export async function loadSession(id: string, onUpdate: UpdateListener): Promise<void> {
  const session = await savedSession(id);
  rememberSession(id, session);
  await sendLog(session.events, onUpdate);
}

export async function listSessions(): Promise<SavedSession[]> {
  return (await storage()).list();
}

export async function removeSession(id: string): Promise<void> {
  cancel(id);
  await (await storage()).remove(id);
  await removeAnnotations(id);
}

export async function sweep(): Promise<void> {
  await (await storage()).sweep();
}

export async function setBudget(id: string, tokens: number): Promise<SessionEvent> {
  const session = await sessionById(id);
  const event: SessionEvent = {
    type: 'budget',
    thread: session.main.id,
    time: null,
    budget: { tokens, source: 'user' },
  };
  await (await storage()).append(id, [event], summaryOf(session));
  session.append(event);
  return event;
}

export async function exportSession(id: string): Promise<Blob> {
  const { events } = await sessionById(id);
  const { annotations } = await annotationsOf(id);
  return blobOf(writeSessionFile([...events], (await readOnlyContents()).store, annotations));
}

export async function expireHandle(id: string, name: string): Promise<SessionEvent> {
  const stores = await storage();
  return whileStopped(id, 'This session is running. Try again when it has stopped.', async () => {
    const session = await savedSession(id);
    const event = expiryByHand(session, name);
    session.append(event);
    await stores.append(id, [event], summaryOf(session));
    rememberSession(id, session);
    return event;
  });
}

/** Saves a whole log and shows it. If it cannot be saved it is still shown, with a warning. */
export async function publishLog(
  id: string,
  events: SessionEvent[],
  onUpdate: UpdateListener,
): Promise<void> {
  const session = Session.from(events);
  rememberSession(id, session);
  const stores = await storage();
  const saved = stores.replace(id, events, summaryOf(session)).then(async () => {
    const message = stores.warningOf(id);
    await onUpdate({ type: 'warning', message, isUnsaved: !!message });
  });
  // The page reads most of a long log while the browser writes it.
  await Promise.all([saved, sendLog(events, onUpdate, saved)]);
}

export const openLog = (
  id: string,
  onUpdate: UpdateListener,
  read: (signal: AbortSignal) => Promise<SessionEvent[]>,
): Promise<void> => writeSession(id, async (signal) => publishLog(id, await read(signal), onUpdate));
