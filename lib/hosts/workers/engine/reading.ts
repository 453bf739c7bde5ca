import { createSHA256 } from 'hash-wasm';
import type { EmbeddingsSource } from '../../../agent/embedder';
import { excerptOf, failedResults, type Excerpt } from '../../../analysis/reading/excerpt';
import { searchSession, type TextHits } from '../../../analysis/search';
import type { Content } from '../../../core/payload/content';
import { readPage, type Page, type PagePlace } from '../../../core/payload/page';
import { handleScope } from '../../../core/retrieval/handle-scope';
import { DEFAULT_REPLY_TOKENS, type Reply } from '../../../core/retrieval/reader';
import type { ReaderName } from '../../../core/retrieval/reader-names';
import { runReader } from '../../../core/retrieval/readers';
import { historyText } from '../../../core/session/block-text';
import type { Handle } from '../../../core/session/blocks';
import type { PlacedBlock } from '../../../core/session/thread';
import { InputError, messageOf } from '../../../core/text/errors';
import { stringifyExact } from '../../../core/text/exact-json';
import { formatBytes } from '../../../core/text/format';
import type { WireFormat } from '../../../wire/formats';
import { requestAtStep } from '../../../wire/request-at-step';
import type { WorkDone } from '../protocol';
import { blobOf } from './blobs';
import { job, readOnlyContents, sessionById } from './host';
import { embeddingsFor, sandbox } from './reader-services';

/** The most text that the page is handed at once. */
const PAGE_LIMIT_BYTES = 8_000_000;

function checkFitsPage(blocks: readonly PlacedBlock[], what: string): void {
  const bytes = blocks.reduce((total, { block }) => total + block.bytes, 0);
  if (bytes > PAGE_LIMIT_BYTES)
    throw new InputError(`${what} is ${formatBytes(bytes)}: too large for the page.`);
}

export async function page(content: Content, place: PagePlace): Promise<Page> {
  return readPage(await (await readOnlyContents()).open(content), place);
}

/** A text that cannot be read must not cost the others of its batch. */
export async function excerpts(batch: Content[]): Promise<(Excerpt & { error?: string })[]> {
  const contents = await readOnlyContents();
  const read = [];
  // One at a time, since neighbours share a chunk that the first of them brings into the cache.
  for (const content of batch)
    read.push(await excerptOf(content, contents).catch((error) => ({ text: '', error: messageOf(error) })));
  return read;
}

export async function failedResultsOf(id: string, threadId: string): Promise<number[]> {
  return failedResults((await sessionById(id)).thread(threadId), await readOnlyContents());
}

export async function requestText(
  id: string,
  threadId: string,
  step: number,
  format?: WireFormat,
): Promise<{ text: string; exactText?: string; note: string }> {
  const session = await sessionById(id);
  const thread = session.thread(threadId);
  checkFitsPage(thread.windowAt(step), 'This request');
  const { body, ...rest } = await requestAtStep(session, thread, step, format, await readOnlyContents());
  return { text: stringifyExact(body, undefined, 2), ...rest };
}

export async function editSides(id: string, threadId: string, index: number): Promise<[string, string]> {
  const { removed, inserted } = (await sessionById(id)).thread(threadId).edits[index];
  checkFitsPage(removed, 'What this edit removed');
  const contents = await readOnlyContents();
  return [await historyText(removed, contents), await historyText(inserted, contents)];
}

export const search = (id: string, needle: string): Promise<TextHits[]> =>
  job('search', async (signal) =>
    searchSession(await sessionById(id), needle, await readOnlyContents(), signal),
  );

/** Runs a reader for the user. Nothing is logged. */
export function tryRetrieval(
  handles: Handle[],
  reader: ReaderName,
  args: unknown,
  source?: EmbeddingsSource,
  onProgress?: (progress: WorkDone) => void,
): Promise<Reply & { tokens: number }> {
  return job('retrieval', async (signal) => {
    const contents = await readOnlyContents();
    const { counter } = contents;
    const scope = handleScope(() => handles, contents);
    const reply = await runReader(reader, args, {
      handles: scope,
      counter,
      maxTokens: DEFAULT_REPLY_TOKENS,
      signal,
      sandbox,
      embeddings: await embeddingsFor(source, onProgress),
    });
    return { ...reply, tokens: counter.count(reply.text) };
  });
}

export async function download(content: Content): Promise<Blob> {
  return blobOf((await readOnlyContents()).bytes(content));
}

/** Hashes what is in storage now, to compare with the hash that was taken on arrival. */
export async function verify(content: Content): Promise<{ recorded: string; actual: string }> {
  const contents = await readOnlyContents();
  const hash = await createSHA256();
  for await (const bytes of contents.bytes(content)) hash.update(bytes);
  return { recorded: await contents.sha256(content), actual: hash.digest('hex') };
}
