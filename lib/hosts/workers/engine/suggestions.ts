import { blobBytes } from '../../../core/payload/chunks';
import { ingest } from '../../../core/payload/ingest';
import { MemoryPayloadStore } from '../../../core/payload/memory-store';
import { openPayload, textChunks } from '../../../core/payload/payload-text';
import { fromUtf8 } from '../../../core/text/strings';
import { suggestQuestions } from '../../../demo/built-in-agent/skills/files/suggest';
import { openArchives } from '../../../import/open-archives';
import type { DroppedFile } from '../protocol';

/** Suggestions should be there before the user starts to type, so no more than this is read. */
const READ_BYTES = 2e6;

/** Questions that the built-in agent can answer about the largest of the files. With several, each names that file. */
export async function suggestedQuestions(dropped: DroppedFile[]): Promise<string[]> {
  const files = await openArchives(dropped);
  const [{ name, blob }] = files.toSorted((a, b) => b.blob.size - a.blob.size);
  const store = new MemoryPayloadStore();
  const { record } = await ingest(store, blobBytes(blob.slice(0, READ_BYTES)), {});
  if (record.charset === 'binary') return [];
  let text = '';
  for await (const [bytes] of textChunks(await openPayload(store, record.id))) text += fromUtf8(bytes);
  const questions = await suggestQuestions(name, text, blob.size <= READ_BYTES);
  return files.length > 1 ? questions.map((question) => `In ${name}: ${question}`) : questions;
}
