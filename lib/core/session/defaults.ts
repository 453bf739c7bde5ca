// Kept apart from the schemas, so that the start page can import these without loading zod.

/** The version of everything stored: events, payload records, session files. See docs/stored-formats.md. */
export const FORMAT_VERSION = 1;
export const MAIN_THREAD = 'main';
export const DEFAULT_BUDGET = 32_000;

/** What a session file says that it is. */
export const SESSION_FORMAT = 'spillway-session';
