// The slower ways to a summary, which need the tokenizer. Most runs never load this file.

import type { Heading } from '../analysis/spend/summarise';
import { summariseSession } from '../analysis/spend/summarise-session';
import type { SessionSummary } from '../analysis/spend/summary';
import { blobBytes } from '../core/payload/chunks';
import { Contents } from '../core/payload/contents';
import { MemoryPayloadStore } from '../core/payload/memory-store';
import { withListPrices } from '../core/session/record-prices';
import { Session } from '../core/session/session';
import { readSessionFile } from '../core/session/session-file';
import { loadCounter } from '../core/tokens/counter';
import { importRun } from '../import/import-run';
import type { InputFile } from '../import/input-file';
import type { ThreadTree } from '../import/join-threads';

/** For a transcript that has no usage. */
export async function summariseCounted(main: ThreadTree, heading: Heading): Promise<SessionSummary> {
  const contents = new Contents(new MemoryPayloadStore(), await loadCounter());
  const run = {
    title: heading.title,
    format: main.file.format,
    steps: 0,
    main,
    others: [],
  };
  const session = Session.from(await importRun(run, contents));
  return summariseSession(session, { ...heading, isLog: undefined }, contents);
}

export async function summariseSaved({ name, blob }: InputFile): Promise<SessionSummary> {
  const store = new MemoryPayloadStore();
  const session = Session.from(await withListPrices(await readSessionFile(blobBytes(blob), store)));
  const contents = new Contents(store, await loadCounter());
  return summariseSession(session, { id: name, source: { files: [name], run: 1 } }, contents);
}
