import { randomBytes } from 'node:crypto';
import { pipeline } from 'node:stream/promises';
import type { ByteSource } from '../../core/payload/store';
import { messageOf } from '../../core/text/errors';
import { servedFilesPath, type ListedFile, type ServedFiles } from '../../import/input-file';
import type { Route } from './http-server';
import type { Files } from './server';

export interface OfferedFile extends Omit<ListedFile, 'number'> {
  /** No two files have the same, though they may share a name. */
  source: string;
  /** Its bytes `[from, to)`. */
  open(from: number, to?: number): Promise<ByteSource>;
}

const FILE_PATH = /^(?<number>\d+)(?:\?from=(?<from>\d{1,15})(?:&to=(?<to>\d{1,15}))?)?$/;

/** A request picks a file by its number, never by a path, so it can reach no other. */
export function transcriptRoute(
  settings: Omit<ServedFiles, 'files'>,
  first: OfferedFile[],
  listAgain?: () => Promise<OfferedFile[]>,
): Files & { token: string } {
  const token = randomBytes(24).toString('base64url');
  const root = servedFilesPath(token);
  // A file keeps its number when others come and go, since a page may be part of the way through an older list.
  const numbers = new Map<string, number>();
  const numbered = (found: OfferedFile[]): (OfferedFile & { number: number })[] =>
    found.map((file) => {
      if (!numbers.has(file.source)) numbers.set(file.source, numbers.size);
      return { ...file, number: numbers.get(file.source)! };
    });
  let files = numbered(first);

  const route: Route = async ({ method, url = '' }, response) => {
    if (method !== 'GET' || !url.startsWith(root)) return false;
    if (url === root) {
      const fault = await listAgain?.().then((found) => void (files = numbered(found)), messageOf);
      const list: ServedFiles = { ...settings, files: files.map(({ source, open, ...file }) => file), fault };
      response.writeHead(200, headersFor('application/json')).end(JSON.stringify(list));
      return true;
    }
    const { number, from = 0, to } = FILE_PATH.exec(url.slice(root.length))?.groups ?? {};
    const file = files.find((each) => `${each.number}` === number);
    if (!file) return false;
    const bytes = await file.open(Number(from), to ? Number(to) : undefined);
    await pipeline(bytes, response.writeHead(200, headersFor('application/octet-stream')));
    return true;
  };
  return { token, root, route };
}

const headersFor = (type: string): Record<string, string> => ({
  'Content-Type': type,
  'Cache-Control': 'no-store',
});
