import { Contents } from '../../../core/payload/contents';
import { RecentValues } from '../../../core/payload/recent-values';
import type { PayloadStore } from '../../../core/payload/store';
import type { SessionEvent } from '../../../core/session/events';
import { BUILT_IN, LEARNER } from '../../../core/session/model-names';
import { withListPrices } from '../../../core/session/record-prices';
import { Session } from '../../../core/session/session';
import { InputError } from '../../../core/text/errors';
import { loadCounter } from '../../../core/tokens/counter';
import { DEFAULT_ENCODING, type Encoding } from '../../../core/tokens/encodings';
import { FallbackStorage } from '../../../storage/browser/fallback-storage';
import { ServedSessions } from '../../../storage/browser/served-sessions';
import { browserStorage } from '../../../storage/browser/storage';
import { storedIdOf } from '../../../storage/served-store';

let opened: FallbackStorage | undefined;
const sessions = new RecentValues<Session | SessionEvent[]>(2);
const contentsByOwner = new RecentValues<Contents>(4);
const jobs = new Map<string, AbortController>();

export const served = new ServedSessions();

export const storage = async (): Promise<FallbackStorage> =>
  (opened ??= new FallbackStorage(browserStorage()));

/** Reads any payload, and writes payloads for `owner`: a session or page, which keeps them from being swept. */
export const payloadsFor = async (owner: string): Promise<PayloadStore> =>
  served.over((await storage()).payloads(owner));

/** The same with a token counter, whose tables take a while to load. */
export function contentsOf(owner: string, encoding: Encoding = DEFAULT_ENCODING): Promise<Contents> {
  return contentsByOwner.load(`${owner} ${encoding}`, async () => {
    const [payloads, counter] = await Promise.all([payloadsFor(owner), loadCounter(encoding)]);
    return new Contents(payloads, counter);
  });
}

/** For looking at what is already stored. */
export const readOnlyContents = (): Promise<Contents> => contentsOf('viewer');

export const rememberSession = (id: string, session: Session): void => sessions.set(id, session);

/** For a log that is revised in place. Its session is made when it is next asked for, and then does not change. */
export const rememberLog = (id: string, events: SessionEvent[]): void => sessions.set(id, events);

export async function sessionById(id: string): Promise<Session> {
  const storedId = storedIdOf(id);
  if (storedId === undefined) {
    const known = await sessions.load(id, () => savedSession(id));
    const session = Array.isArray(known) ? Session.from(known) : known;
    rememberSession(id, session);
    return session;
  }
  const log = served.log(storedId);
  if (log.events.length === 0) await log.catchUp();
  return log.session;
}

/** A saved log, with any list prices that it lacks. */
export const priced = (events: SessionEvent[]): Promise<SessionEvent[]> =>
  withListPrices(events, [BUILT_IN, LEARNER]);

export async function savedSession(id: string): Promise<Session> {
  const storedId = storedIdOf(id);
  if (storedId !== undefined)
    return served
      .log(storedId)
      .catchUp()
      .then(() => sessionById(id));
  const stores = await storage();
  // `load` hides a database that cannot be opened. Asking the database itself throws an error that says why.
  const events = (await stores.load(id)) ?? (await stores.saved.load(id));
  if (events) return Session.from(await priced(events));
  throw new InputError(
    'This session is not in this browser. Sessions stay where they were made: export it there as a .spillway file, and drop that here.',
  );
}

/** Runs work that `cancel(name)` can stop. Starting a job cancels an earlier one of the same name. */
export async function job<Result>(
  name: string,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  cancel(name);
  const controller = new AbortController();
  jobs.set(name, controller);
  try {
    return await work(controller.signal);
  } finally {
    if (jobs.get(name) === controller) jobs.delete(name);
  }
}

export const cancel = (name: string): void =>
  jobs.get(name)?.abort(new DOMException('Cancelled.', 'AbortError'));

/** A job that writes a session, under that session's lock. */
export function writeSession<Result>(
  id: string,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  return job(id, async (signal) => (await storage()).hold(id, () => work(signal)));
}

/** Runs a change under the session's lock. If the session is running, it throws `refusal` instead. */
export async function whileStopped<Result>(
  id: string,
  refusal: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const stores = await storage();
  // The page sees a stop while that run still holds the lock, closing its MCP servers.
  const isClosing = stores.isHeldHere(id) && (await sessionById(id)).stop;
  if (!isClosing && (await stores.isHeld(id))) throw new InputError(refusal);
  return stores.hold(id, work);
}
