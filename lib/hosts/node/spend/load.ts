// Opens a whole session, with its text.

import { summariseSession } from '../../../analysis/spend/summarise-session';
import type { SessionSummary } from '../../../analysis/spend/summary';
import { blobBytes } from '../../../core/payload/chunks';
import { Contents } from '../../../core/payload/contents';
import { MemoryPayloadStore } from '../../../core/payload/memory-store';
import { hasNoModelCalls } from '../../../core/session/other-agents';
import { withListPrices } from '../../../core/session/record-prices';
import { Session } from '../../../core/session/session';
import { isSessionBlob, readSessionFile } from '../../../core/session/session-file';
import { InputError } from '../../../core/text/errors';
import { loadCounter } from '../../../core/tokens/counter';
import { importRun } from '../../../import/import-run';
import type { InputFile } from '../../../import/input-file';
import { readTranscripts } from '../../../import/read-transcripts';
import { openHome } from '../../../storage/node/home/home';
import { idOf } from '../../../storage/node/home/logs';
import { openBlob } from './open-blob';

interface Loaded {
  session: Session;
  contents: Contents;
}

async function loadStored(id: string): Promise<Loaded | undefined> {
  const home = await openHome();
  const log = await home.read(id);
  if (!log) return undefined;
  const session = Session.from(log.events);
  return { session, contents: new Contents(home.payloads, await loadCounter(session.start.encoding)) };
}

/** Undefined for a session that shows no model calls, as under `spillway exec`. */
export async function summariseStored(folder: string, name: string): Promise<SessionSummary | undefined> {
  const id = idOf(folder, name);
  const loaded = await loadStored(id);
  if (!loaded || hasNoModelCalls(loaded.session)) return undefined;
  return summariseSession(loaded.session, { id, source: { stored: id } }, loaded.contents);
}

export async function loadSession({ id, source }: SessionSummary, signal?: AbortSignal): Promise<Loaded> {
  const gone = new InputError(`${id} has changed or been deleted since it was read.`);
  if ('stored' in source) return (await loadStored(source.stored)) ?? Promise.reject(gone);
  const files: InputFile[] = [];
  for (const name of source.files) files.push({ name, blob: await openBlob(name) });
  const store = new MemoryPayloadStore();
  if (await isSessionBlob(files[0].blob)) {
    const session = Session.from(
      await withListPrices(await readSessionFile(blobBytes(files[0].blob), store)),
    );
    return { session, contents: new Contents(store, await loadCounter(session.start.encoding)) };
  }
  const run = (await readTranscripts(files, { signal })).at(source.run - 1);
  if (!run) throw gone;
  const contents = new Contents(store, await loadCounter());
  return { session: Session.from(await importRun(run, contents, { signal })), contents };
}
