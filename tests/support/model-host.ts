import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

export const sha256 = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex');

const u32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const text = (value: string) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);

export const CHAT = { 'general.architecture': 'llama', 'tokenizer.chat_template': '{{ messages }}' };
export const EMBEDDINGS = { 'general.architecture': 'bert', 'bert.pooling_type': 1 };

/** A GGUF file of this size with a true header, whose one tensor is its last 512 bytes. Its weights are noise. */
export function ggufFile(metadata: Record<string, string | number>, size = 4096) {
  const entries = Object.entries(metadata).flatMap(([key, value]) =>
    typeof value === 'string' ? [text(key), u32(8), text(value)] : [text(key), u32(4), u32(value)],
  );
  const tensor = [text('output.weight'), u32(1), u64(128), u32(0)];
  const counts = [u32(3), u64(1), u64(Object.keys(metadata).length)];
  const header = Buffer.concat([Buffer.from('GGUF'), ...counts, ...entries, ...tensor]);
  const dataStart = Math.ceil((header.length + 8) / 32) * 32;
  // The pattern's length is prime, so a part in the wrong place changes the file.
  const file = Buffer.alloc(size, Buffer.from(Array.from({ length: 251 }, (_, at) => at)));
  Buffer.concat([header, u64(size - dataStart - 512)]).copy(file);
  return file;
}

/** Serves one model file on loopback as a model hub does: by a redirect, to any origin, and in ranges. */
export async function startModelHost(file: Buffer) {
  const state = {
    file,
    /** The Range header of each request for the file. */
    ranges: [] as (string | undefined)[],
    ignoresRanges: false,
    /** The next response goes silent at this offset, until `release` or `cut` is called. */
    holdAt: undefined as number | undefined,
    release: () => {},
    cut: () => {},
    /** Set it to answer in another way. */
    intercept: undefined as ((response: ServerResponse) => void) | undefined,
  };
  const server = createServer((request, response) => {
    response.setHeader('access-control-allow-origin', '*');
    response.setHeader('access-control-expose-headers', 'Content-Range');
    if (request.url !== '/cdn') return void response.writeHead(302, { location: '/cdn' }).end();
    state.ranges.push(request.headers.range);
    if (state.intercept) return state.intercept(response);
    const { file, holdAt } = state;
    const from = state.ignoresRanges ? 0 : Number(/\d+/.exec(request.headers.range ?? '0')[0]);
    if (from >= file.length) return void response.writeHead(416).end();
    response.writeHead(from > 0 ? 206 : 200, {
      'content-length': file.length - from,
      ...(from > 0 && { 'content-range': `bytes ${from}-${file.length - 1}/${file.length}` }),
    });
    if (holdAt === undefined) return void response.end(file.subarray(from));
    state.holdAt = undefined;
    response.write(file.subarray(from, holdAt));
    state.release = () => void response.end(file.subarray(holdAt));
    state.cut = () => void response.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(state, {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/maker/model/resolve/main/model.gguf`,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  });
}
