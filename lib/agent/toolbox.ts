import { z } from 'zod';
import type { Measured } from '../core/payload/content';
import type { Contents } from '../core/payload/contents';
import type { ByteSource } from '../core/payload/store';
import { sessionScope } from '../core/retrieval/handle-scope';
import type { ReaderContext } from '../core/retrieval/reader';
import type { ReaderName } from '../core/retrieval/reader-names';
import { definitionWithEmbeddings, readerDefinition, runReader } from '../core/retrieval/readers';
import type { Block, ToolDefinition } from '../core/session/blocks';
import type { Session } from '../core/session/session';
import { describeIssues, messageOf } from '../core/text/errors';
import { parseExact } from '../core/text/exact-json';
import type { Spending } from './caps';
import { MeteredEmbedder } from './metered-embedder';
import type { Policy } from './policy';
import { askAgain, briefReaders, plainArguments, SMALL_REPLY_TOKENS } from './small-model';
import { Halt } from './stop';
import type { ResultMarks, Tool, ToolOutput } from './tool';

const LARGEST_SHARE = 0.25;
const SMALLEST_TOKENS = 100;

/** Lowers a limit, so that one reply or one kind of memory cannot fill a small window. */
export const roomFor = (maxTokens: number, { budget }: Session): number =>
  Math.min(maxTokens, Math.max(SMALLEST_TOKENS, Math.floor(budget.tokens * LARGEST_SHARE)));

export interface Progress {
  label: string;
  bytes: number;
  expectedBytes?: number;
}

export interface ToolboxOptions extends Pick<ReaderContext, 'sandbox' | 'embeddings'> {
  tools: Tool[];
  policy: Policy;
  contents: Contents;
  /** Set by the run, from `Model.isSmall`. */
  isSmall?: boolean;
  /** What the whole run has used. */
  spending?: Spending;
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

export interface ToolResult {
  block: Measured & ResultMarks & Pick<Block, 'embedding'>;
  title?: string;
  changes?: true;
}

class ToolFault extends Error {}

/** The task's tools and the policy's readers. Whatever a tool does wrong becomes a result that the model reads. */
export class Toolbox {
  constructor(
    private readonly session: Session,
    private readonly options: ToolboxOptions,
  ) {}

  definitions(): ToolDefinition[] {
    const { tools, policy, embeddings, isSmall } = this.options;
    const own = tools.map(({ name, description, parameters, jsonSchema, choices }) => {
      const { $schema: _, ...schema } = jsonSchema ?? z.toJSONSchema(parameters, { io: 'input' });
      if (isSmall && choices) {
        const fields = Object.entries(choices).map(([field, values]) => [
          field,
          { type: 'string', enum: values },
        ]);
        schema.properties = { ...(schema.properties as object), ...Object.fromEntries(fields) };
      }
      return { name, description, parameters: schema };
    });
    const readers = policy.readers.map(embeddings ? definitionWithEmbeddings : readerDefinition);
    return [...own, ...(isSmall ? briefReaders(readers) : readers)];
  }

  async run(name: string, argumentsText: string, label: string, call?: Block): Promise<ToolResult> {
    this.options.signal?.throwIfAborted();
    let args: unknown;
    try {
      args = parseExact(argumentsText || '{}', undefined, exactNumber);
    } catch (error) {
      if (error instanceof ToolFault) return this.failure(error.message);
      return this.failure(`The arguments are not JSON: ${messageOf(error)}`);
    }
    const reader = this.options.policy.readers.find((offered) => offered === name);
    if (reader) return this.read(reader, args);

    const tool = this.options.tools.find((offered) => offered.name === name);
    if (!tool) {
      const names = this.definitions().map((definition) => definition.name);
      return this.failure(`There is no tool "${name}". The tools are: ${names.join(', ')}.`);
    }
    const parsed = tool.parameters.safeParse(args);
    if (!parsed.success) return this.failure(`The arguments do not fit. ${describeIssues(parsed.error)}`);

    try {
      const output = await this.call(tool, parsed.data, call);
      return {
        block: await this.store(output, label),
        title: tool.title?.(parsed.data),
        changes: tool.changes,
      };
    } catch (error) {
      this.options.signal?.throwIfAborted();
      // A failing store is not something that the model can work round, so it ends the run.
      if (!(error instanceof ToolFault)) throw error;
      return this.failure(error.message);
    }
  }

  private async call(tool: Tool, args: unknown, call?: Block): Promise<ToolOutput> {
    try {
      return await tool.run(args, this.options.signal, call);
    } catch (error) {
      throw error instanceof Halt ? error : new ToolFault(messageOf(error));
    }
  }

  private async read(reader: ReaderName, args: unknown): Promise<ToolResult> {
    const { contents, policy, signal, sandbox, embeddings, spending, isSmall } = this.options;
    const embedder = embeddings && new MeteredEmbedder(embeddings.embedder, contents.counter, spending);
    const { text, failed, handle, ranges } = await runReader(
      reader,
      isSmall ? plainArguments(reader, args) : args,
      {
        handles: sessionScope(this.session, contents),
        counter: contents.counter,
        maxTokens: roomFor(
          Math.min(policy.replyTokens, isSmall ? SMALL_REPLY_TOKENS : Infinity),
          this.session,
        ),
        signal,
        sandbox,
        spellCall: isSmall ? askAgain : undefined,
        embeddings: embedder && { ...embeddings, embedder },
      },
    );
    const retrieval = reader !== 'list_handles' && { retrieval: { ...(handle && { handle }), ranges } };
    const paid = embedder?.used && { embedding: embedder.used };
    return { block: { ...(await contents.putText(text)), ...(failed && { failed }), ...retrieval, ...paid } };
  }

  private async store(output: ToolOutput, label: string): Promise<ToolResult['block']> {
    const { contents, signal, onProgress } = this.options;
    if (typeof output === 'string') return contents.putText(output);
    if ('stored' in output) return output.stored;
    if ('text' in output) {
      const { text, ...marks } = output;
      return { ...(await contents.putText(text)), ...marks };
    }
    const { stream, expectedBytes } = output;
    return contents.putBytes(withToolFaults(stream), {
      signal,
      onProgress: (bytes) => onProgress?.({ label, bytes, expectedBytes }),
    });
  }

  private async failure(message: string): Promise<ToolResult> {
    return { block: { ...(await this.options.contents.putText(message)), failed: true } };
  }
}

/** Refuses an integer too large for a JavaScript number. A rounded 64-bit id would name something else. */
function exactNumber(digits: string): number {
  if (!/^-?\d+$/.test(digits)) return Number(digits);
  throw new ToolFault(`${digits} is too large to be passed on exactly as a number. Give it as a string.`);
}

async function* withToolFaults(stream: ByteSource): AsyncGenerator<Uint8Array> {
  try {
    yield* stream;
  } catch (error) {
    throw new ToolFault(`The result broke off: ${messageOf(error)}`);
  }
}
