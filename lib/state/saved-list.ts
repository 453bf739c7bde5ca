import type { SavedSession } from '../session/session-store';
import { listSessions } from '../storage/browser-sessions';
import { Database } from '../storage/database';
import { callEngine, isEngineStarted } from '../workers/engine-client';

const database = new Database();

/** A running engine also knows the sessions that it could not save. A list is no reason to start one. */
export const listSavedSessions = (): Promise<SavedSession[]> =>
  isEngineStarted() ? callEngine('listSessions') : listSessions(database);
