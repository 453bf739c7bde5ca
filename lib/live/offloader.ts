// For a host that sees one result at a time and no request: an MCP server, a command, a hook or the library.

import { decodeChunk } from '../core/payload/charset';
import { cutChunks } from '../core/payload/chunks';
import { MISSING, type Measured } from '../core/payload/content';
import { Contents } from '../core/payload/contents';
import { storedBytes } from '../core/payload/payload-text';
import { writePayload } from '../core/payload/store';
import { usableRules } from '../core/policy/live-rules';
import { passedLimit } from '../core/policy/rules/sizes';
import { extractiveSummariser } from '../core/policy/summariser';
import { WindowManager } from '../core/policy/window-manager';
import type { WindowPolicy } from '../core/policy/window-policy';
import type { ReaderContext, Reply } from '../core/retrieval/reader';
import { READER_NAMES } from '../core/retrieval/reader-names';
import { readerDefinition } from '../core/retrieval/readers';
import type { ToolDefinition } from '../core/session/blocks';
import { systemClock } from '../core/session/clock';
import { DEFAULT_BUDGET } from '../core/session/defaults';
import type { SessionEvent } from '../core/session/events';
import { callLabel } from '../core/session/labels';
import { LogWriter } from '../core/session/log-writer';
import { messageOf } from '../core/text/errors';
import { stringifyExact } from '../core/text/exact-json';
import { toUtf8 } from '../core/text/strings';
import { loadCounter } from '../core/tokens/counter';
import { recordingFault, type LiveOptions } from './context';
import { Queue } from './queue';
import { StoredReaders } from './offloader-readers';
import { Spool, StagedPayloads, type ScratchFile } from './offloader-spool';
import { retrievalOf } from './readers-in-requests';
import { hashOf, newSessionId, storedHandleName, type SessionLog } from './store';

export interface OffloaderOptions
  extends
    Pick<LiveOptions, 'store' | 'policy' | 'origin' | 'scope' | 'onNotice' | 'onSession' | 'clock'>,
    Pick<ReaderContext, 'sandbox' | 'spellCall'> {
  /** The session's title. By default, the first call that is offloaded. */
  title?: string;
  /** False under a gateway, whose own session takes over each handle when it sees the pointer. */
  records?: boolean;
  /** Without this, a stream is held in memory. */
  openScratch?(): Promise<ScratchFile>;
  /** How a pointer names a reader, for an agent that has it in some other form than a tool. */
  spellReader?(reader: string, handle: string): string;
}

export type ResultSource = string | AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>;

export interface ToolCall {
  tool: string;
  /** A JSON value, or its text. They tell a read of source code, and say which call to repeat. */
  arguments?: unknown;
  failed?: boolean;
}

export class Offloader {
  /** Always the same, whatever the policy, since a changed tool list breaks the provider's cache. */
  readonly readers: ToolDefinition[] = READER_NAMES.map(readerDefinition);
  private readonly policy: WindowPolicy;
  private readonly stored: StoredReaders;
  private readonly saving = new Queue();
  private readonly sessionId = newSessionId();
  private log?: SessionLog;
  private unsaved: SessionEvent[] = [];
  private isStarted = false;
  private blocksReserved = 0;

  constructor(private readonly options: OffloaderOptions) {
    const { policy, refused } = usableRules(options.policy, { bindsReasoning: false, onArrivalOnly: true });
    for (const { rule, why } of refused) {
      options.onNotice(`The "${rule.type}" rule of the policy "${policy.id}" is not used. ${why}`);
    }
    this.policy = policy;
    const { store, scope, sandbox, spellCall } = options;
    this.stored = new StoredReaders(store, scope, { maxTokens: policy.replyTokens, sandbox, spellCall });
  }

  /** Whether the policy could ever replace a result. */
  get isActive(): boolean {
    return this.policy.rules.length > 0;
  }

  /** The result itself, or its pointer. It rejects only if the stream does. */
  async offload(source: ResultSource, call: ToolCall): Promise<string> {
    const isText = typeof source === 'string';
    const spool = new Spool(isText ? undefined : this.options.openScratch);
    try {
      for await (const part of isText ? [source] : source) {
        await spool.append(typeof part === 'string' ? toUtf8(part) : part);
      }
      return (await this.standInFor(spool, call)) ?? (isText ? source : await textOf(spool));
    } finally {
      await spool.close();
    }
  }

  /** What takes the result's place, or undefined if it is to go whole. It never rejects. */
  async standInFor(result: Spool, call: ToolCall): Promise<string | undefined> {
    if (!this.mayAct(result.size)) return undefined;
    try {
      return await this.applyPolicy(result, call);
    } catch (error) {
      this.options.onNotice(
        `A result of ${call.tool} could not be offloaded, so it goes to the model whole. ${messageOf(error)}`,
      );
      return undefined;
    }
  }

  /** Whether a text is past the size at which one of the policy's rules acts. It stores nothing. */
  async isLarge(text: string): Promise<boolean> {
    if (!this.mayAct(toUtf8(text).length)) return false;
    return this.passesLimit(new Contents(this.options.store.payloads, await loadCounter()).measure(text));
  }

  /** Opens any stored handle by its name, but lists and searches only the caller's own. A fault is a failed reply. */
  callReader(name: string, args: unknown, signal?: AbortSignal): Promise<Reply> {
    return this.stored.call(name, args, signal);
  }

  /** Ends the session, if one was started. Its handles stay. */
  close(): Promise<void> {
    return this.saving.run(async () => {
      await this.log?.close().catch((error: unknown) => this.options.onNotice(recordingFault(error)));
    });
  }

  /** A text has no more tokens, characters or lines than bytes, so most results need no tokenizer. */
  private mayAct(bytes: number): boolean {
    return this.passesLimit({ tokens: bytes, characters: bytes, lines: bytes, bytes });
  }

  private passesLimit(size: Omit<Measured, 'content'>): boolean {
    const measured = { ...MISSING, ...size };
    return this.policy.rules.some(
      (rule) => 'over' in rule && passedLimit(measured, rule.over, DEFAULT_BUDGET),
    );
  }

  private async applyPolicy(result: Spool, call: ToolCall): Promise<string | undefined> {
    const { store, spellReader } = this.options;
    const { tool, arguments: args = {}, failed } = call;
    const argumentsText = typeof args === 'string' ? args : stringifyExact(args);
    const staged = new StagedPayloads(result, () => store.payloads.hashing());
    const contents = new Contents(staged, await loadCounter());
    const size = await contents.putBytes(result.bytes());
    if (retrievalOf({ tool, argumentsText, tokens: size.tokens }, this.options)) return undefined;

    const label = callLabel(tool, argumentsText);
    const log = this.startTrial(label, contents);
    const pair = log.nextBlockId;
    const about = { label, call: { pair, id: `call_${pair}`, tool } };
    log.action({ kind: 'call', ...about, ...(await contents.putText(argumentsText)) });
    const placed = log.action({ kind: 'result', ...about, ...size, ...(failed && { failed }) });
    const foreign = {
      canReplace: () => true,
      handleName: async () => storedHandleName(hashOf(store)(crypto.getRandomValues(new Uint8Array(32)))),
      spellReader,
      confirm: async () => undefined,
    };
    const dependencies = { contents, policy: this.policy, summariser: extractiveSummariser, foreign };
    await new WindowManager(log, dependencies).arrived(placed);
    if (!placed.removedBy) return undefined;

    await this.keep(log, staged);
    return contents.text(log.thread.window.at(-1)!.block.content);
  }

  /** A log for one result. Its block ids are its own, so that its events can join the session's. */
  private startTrial(label: string, { counter }: Contents): LogWriter {
    const { origin, title = label, clock = systemClock } = this.options;
    const log = LogWriter.start(
      {
        title,
        origin: { type: 'live', ...origin, agent: origin.agent ?? '' },
        encoding: counter.encoding,
        budget: { tokens: DEFAULT_BUDGET, source: 'default' },
        model: null,
        policy: this.policy,
      },
      clock,
    );
    log.session.highestBlockId = this.blocksReserved;
    // The call, the result, and its one replacement.
    this.blocksReserved += 3;
    return log;
  }

  private async keep({ session }: LogWriter, payloads: StagedPayloads): Promise<void> {
    const { store, scope, records = true, onNotice } = this.options;
    const handles = [...session.handles.values()].map(({ handle }) => handle);
    for (const { record } of payloads.staged.values()) {
      const isNeeded =
        records || handles.some(({ content }) => content.type === 'stored' && content.payload === record.id);
      if (isNeeded) await writePayload(store.payloads, record, storedBytes(payloads, record.id));
    }
    // A reader makes a digest again if it finds none.
    for (const [id, digest] of payloads.digests)
      await store.payloads.putDigest?.(id, digest).catch(() => undefined);
    for (const handle of handles) {
      await store.putHandle(handle);
      this.stored.own.add(handle.name);
      if (scope) await store.addToScope(scope, handle.name).catch((error) => onNotice(recordingFault(error)));
    }
    if (records) await this.saving.run(() => this.record(session.events));
  }

  /** Events that cannot be saved now are kept, and saved with the next ones. */
  private async record([start, ...events]: SessionEvent[]): Promise<void> {
    const { store, onNotice, onSession } = this.options;
    this.unsaved.push(...(this.log ? [] : [start]), ...events);
    this.log ??= store.newLog(this.sessionId);
    try {
      await this.log.append(this.unsaved);
    } catch (error) {
      return onNotice(recordingFault(error));
    }
    this.unsaved = [];
    if (!this.isStarted) onSession?.(this.sessionId);
    this.isStarted = true;
  }
}

/** Decoded as a stored result is, so that its size does not decide what its text is. */
async function textOf(spool: Spool): Promise<string> {
  let text = '';
  for await (const { bytes, charset } of cutChunks(spool.bytes())) {
    text += (await decodeChunk(bytes, charset, text === '')).text;
  }
  return text;
}
