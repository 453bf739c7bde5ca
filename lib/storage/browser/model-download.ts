import type { CatalogueModel } from '../../agent/models/browser/catalogue';
import { InputError } from '../../core/text/errors';
import { formatBytes } from '../../core/text/format';
import { ModelWriter } from './model-files';
import { checksumOf, PART_BYTES, requireRoom, type Transfer } from './model-transfer';

/** What the server has is not the catalogue's file, so nothing from it may be kept. */
class WrongFile extends InputError {
  constructor({ source }: CatalogueModel, difference: string) {
    super(
      `The file from ${new URL(source).host} is not the one that Spillway expects: ${difference}. ` +
        'It was changed there or damaged on the way, so it was not kept. Try again, or use a file from your disk.',
    );
  }
}

/** Fetches what is not yet stored of a model. After a cancel or a failure, another call carries on. */
export async function downloadModel(model: CatalogueModel, transfer: Transfer): Promise<void> {
  const writer = await ModelWriter.begin(model);
  if (!writer) return;
  try {
    await requireRoom(model, writer.received);
    if (writer.received < model.bytes) await receive(model, writer, transfer);
    if ((await checksumOf(await writer.contents(), transfer)) !== model.sha256)
      throw new WrongFile(model, 'its checksum differs');
    await writer.finish();
  } catch (error) {
    if (error instanceof WrongFile || writer.received === 0) await writer.discard();
    throw error;
  }
}

async function receive(model: CatalogueModel, writer: ModelWriter, transfer: Transfer): Promise<void> {
  const { signal, onProgress } = transfer;
  const { host } = new URL(model.source);
  const response = await request(model, writer.received, signal);
  // A server that ignores the range sends the file from its start.
  let offset = response.status === 206 ? writer.received : 0;
  const tell = (pending: number): void =>
    onProgress({ stage: 'Downloading', done: offset + pending, total: model.bytes });
  for await (const part of partsAsTheyArrive(response.body!, tell)) {
    if (offset === 0 && !'GGUF'.startsWith(await part.slice(0, 4).text())) throw notAModel(host);
    if (offset + part.size > model.bytes) throw new WrongFile(model, 'it is larger');
    await writer.write(offset, part);
    offset += part.size;
  }
  signal.throwIfAborted();
  if (offset < model.bytes) {
    throw new InputError(
      `The download from ${host} stopped after ${formatBytes(offset)} of ${formatBytes(model.bytes)}. Check the network, and resume it.`,
    );
  }
}

const notAModel = (host: string): InputError =>
  new InputError(
    `What came from ${host} is not a model file. The network may want you to sign in, or may block that site. Open the site in a new tab to see, or use a file from your disk.`,
  );

async function request(model: CatalogueModel, from: number, signal: AbortSignal): Promise<Response> {
  const { host } = new URL(model.source);
  const response = await fetch(model.source, {
    headers: from > 0 ? { Range: `bytes=${from}-` } : {},
    signal,
    // The browser's cache would keep a second copy.
    cache: 'no-store',
    credentials: 'omit',
    referrerPolicy: 'no-referrer',
  }).catch(() => {
    signal.throwIfAborted();
    throw new InputError(`${host} could not be reached. Check the network, or use a file from your disk.`);
  });
  if (response.status === 416) throw new WrongFile(model, 'it is smaller');
  if (!response.ok || !response.body) {
    throw new InputError(
      `${host} answered with error ${response.status}. Try again later, or use a file from your disk.`,
    );
  }
  if (response.headers.get('Content-Type')?.startsWith('text/html')) throw notAModel(host);
  // A server may hide this header from pages. The checksum then finds the same faults, only later.
  const range = /^bytes (\d+)-\d+\/(\d+)$/.exec(response.headers.get('Content-Range') ?? '');
  if (range && Number(range[2]) !== model.bytes) throw new WrongFile(model, 'its size differs');
  if (range && Number(range[1]) !== from) throw new WrongFile(model, 'the wrong part of it came');
  return response;
}

/** A cancel or a broken connection only ends the parts, so that every byte that arrived is kept. */
async function* partsAsTheyArrive(
  body: ReadableStream<Uint8Array<ArrayBuffer>>,
  onBytes: (pending: number) => void,
): AsyncGenerator<Blob> {
  const reader = body.getReader();
  let [pieces, pending] = [[] as Uint8Array<ArrayBuffer>[], 0];
  for (let piece; (piece = (await reader.read().catch(() => undefined))?.value);) {
    pieces.push(piece);
    onBytes((pending += piece.length));
    if (pending < PART_BYTES) continue;
    yield new Blob(pieces);
    [pieces, pending] = [[], 0];
  }
  if (pending > 0) yield new Blob(pieces);
}
