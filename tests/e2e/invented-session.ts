import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test, type Page } from '@playwright/test';
import { inventedSession } from '../support/invented-session/transcript';
import { openTranscript } from './support';

/** Opens a Claude Code session that has a sub-agent, a saved output and a compaction. */
export async function openInventedSession(page: Page) {
  const folder = test.info().outputPath('session');
  for (const { name, blob } of inventedSession()) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), await blob.text());
  }
  await openTranscript(page, folder);
}
