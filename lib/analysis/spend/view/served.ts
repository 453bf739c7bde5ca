// How the local server offers this computer's sessions to the spend page.

import type { SessionSummary, Skipped } from '../summary';

export const SPEND_ROOT = '/store/spend/';

/** Scans the agents' usual folders and the store. The answer is one `ScanLine` on each line. */
export const SCAN_PATH = `${SPEND_ROOT}summaries`;

/** A file that a scan has found, by the SHA-256 of its path. */
export const scannedFilePath = (hash: string): string => `${SPEND_ROOT}files/${hash}`;

/** An answer that does not end with `skipped` or `error` was cut short. */
export type ScanLine =
  { share: number } | { summary: SessionSummary } | { skipped: Skipped[] } | { error: string };
