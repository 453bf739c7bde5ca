import { sha256 } from 'hash-wasm';
import { blobBytes } from '../core/payload/chunks';
import { MISSING, type Measured } from '../core/payload/content';
import type { Contents } from '../core/payload/contents';
import { lineOffset } from '../core/payload/ranges';
import type { Block, Handle } from '../core/session/blocks';
import { handleName } from '../core/session/handle-names';
import { shortCallLabel } from '../core/session/labels';
import { baseName, pathSegments } from '../core/text/paths';
import type { InputFile } from './input-file';

const NUMBERED_LINE = /^ *(\d+)[→\t]/gm;

/** The handles for output that a harness saved to files, and the later calls that read those files. */
export class HarnessHandles {
  private files: readonly InputFile[] = [];
  /** What was stored for each path, and where that came from. */
  private readonly bodies = new Map<string, { from?: InputFile | string; body: Measured }>();
  private readonly sources = new Map<Handle, InputFile | string | undefined>();
  private readonly names = new Set<string>();
  /** Keyed by the saved file's folder name, then by its file name. */
  private readonly folders = new Map<string, Map<string, Handle>>();

  constructor(
    private readonly contents: Contents,
    private readonly signal?: AbortSignal,
  ) {}

  /** Sets the files that may hold saved output. Returns whether one that a handle needs has come, gone or changed. */
  useFiles(files: readonly InputFile[]): boolean {
    const before = this.files;
    this.files = files;
    const [old, now] = [new Set(before), new Set(files)];
    const changed = [...before.filter((file) => !now.has(file)), ...files.filter((file) => !old.has(file))];
    return changed.some(({ name }) =>
      [...this.folders.values()].some((handles) => handles.has(baseName(name))),
    );
  }

  /** The files and texts that handles hold. */
  get used(): Set<unknown> {
    return new Set(this.sources.values());
  }

  withdraw(handle: Handle): void {
    const [name, folder = ''] = pathSegments(handle.path!).reverse();
    this.names.delete(handle.name);
    this.sources.delete(handle);
    if (this.folders.get(folder)?.get(name) === handle) this.folders.get(folder)!.delete(name);
  }

  /** `original` is the text that the pointer replaced, if the transcript has it. */
  async grant(path: string, source: string, original?: string): Promise<Handle> {
    const [name, folder = ''] = pathSegments(path).reverse();
    const named = this.files.filter((file) => baseName(file.name) === name);
    const from = named.find((each) => pathSegments(each.name).at(-2) === folder) ?? named.at(0) ?? original;
    const handle: Handle = {
      ...(await this.body(path, from)),
      // The name comes from the path, so it is the same whether or not the saved file was opened too.
      name: handleName(await sha256(path), (taken) => this.names.has(taken)),
      title: shortCallLabel(source),
      source,
      path: path.toWellFormed(),
    };
    this.names.add(handle.name);
    this.sources.set(handle, from);
    this.folders.set(folder, (this.folders.get(folder) ?? new Map<string, Handle>()).set(name, handle));
    return handle;
  }

  /** The handle whose file a call's arguments name. */
  namedIn(callArguments: string): Handle | undefined {
    for (const [folder, handles] of this.folders) {
      if (!callArguments.includes(folder)) continue;
      for (const word of callArguments.split(/[\s"'`\\/;|&<>(),]+/)) {
        if (handles.has(word)) return handles.get(word);
      }
    }
    return undefined;
  }

  /** The range that was read is known only if we have the saved file and the reply has consecutive line numbers. */
  async retrieval({ name, content }: Handle, reply: string): Promise<Block['retrieval']> {
    const lines = [...reply.matchAll(NUMBERED_LINE)].map(([, line]) => Number(line));
    const isRun = lines.length > 0 && lines.every((line, index) => line === lines[0] + index);
    if (content.type === 'missing' || !isRun) return { handle: name, ranges: [] };
    const text = await this.contents.open(content);
    const range = await Promise.all([lineOffset(text, lines[0]), lineOffset(text, lines[0] + lines.length)]);
    return { handle: name, ranges: [range] };
  }

  private async body(path: string, from?: InputFile | string): Promise<Measured> {
    if (from === undefined) return MISSING;
    const known = this.bodies.get(path);
    if (known?.from === from) return known.body;
    const body = await (typeof from === 'string'
      ? this.contents.putText(from)
      : this.contents.putBytes(blobBytes(from.blob), { signal: this.signal }));
    this.bodies.set(path, { from, body });
    return body;
  }
}
