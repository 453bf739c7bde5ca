import type { ToolDefinition } from '../../core/session/blocks';
import { FIND_TOOLS, LOAD_TOOLS, LOADABLE } from '../../core/session/harness-tools';
import { callLabel } from '../../core/session/labels';
import { isOwnNotes, isSummary, type Message, type ModelRequest } from '../../core/session/request';
import { isGone, isQuestion, listedHandles, scratchpadIn, type ListedHandle, type Result } from './formats';
import { copiedResults } from './tidy/note-lines';

export interface Call {
  tool: string;
  args: Record<string, unknown>;
}

/** The call that lists the tools whose definitions are kept outside the window. */
export const LIST_TOOLS: Call = { tool: FIND_TOOLS, args: {} };

/** An index of one request. It is all that a skill knows, and a new one is made at each step. */
export class View {
  /** What the user has said and the window still holds, oldest first. */
  readonly questions: string[];
  /** The agent's own earlier words, as far as the window or a summary still holds them. */
  readonly said: string;
  /** Handles that summaries have carried over. */
  readonly handles: ListedHandle[];
  /** Sentences to open this step's message with. */
  readonly remarks: string[] = [];
  /** The results that this step's work has asked for and got, by call. */
  readonly used = new Map<string, Result>();
  private readonly results = new Map<string, Result>();

  constructor(readonly request: ModelRequest) {
    const { messages } = request;
    const texts = (keep: (message: Message) => boolean): string[] =>
      messages.filter(keep).map(({ text }) => text);
    this.questions = texts(isQuestion);
    const scratchpad = scratchpadIn(request.system);
    this.said = [scratchpad, ...texts((message) => message.role === 'assistant' || isSummary(message))].join(
      '\n',
    );
    this.handles = [scratchpad, ...texts(isSummary)].flatMap(listedHandles);

    const calls = new Map<string, string>();
    for (const message of messages) {
      if (message.role === 'assistant') {
        for (const call of message.calls) calls.set(call.id, call.tool + call.arguments);
      } else if (message.role === 'tool' && !isGone(message.text)) {
        this.results.set(calls.get(message.callId) ?? '', message);
      } else if (isOwnNotes(message)) {
        for (const [call, result] of copiedResults(message.text)) this.results.set(call, result);
      }
    }
  }

  get question(): string {
    return this.questions.at(-1) ?? '';
  }

  /** The system text, with any notes that are pinned beside it. */
  get system(): string {
    return this.request.system;
  }

  /** All that the window says, whoever said it, oldest first. */
  get text(): string {
    return [this.system, ...this.request.messages.map(({ text }) => text)].join('\n');
  }

  /** The definitions that the window holds. */
  get tools(): ModelRequest['tools'] {
    return this.request.tools;
  }

  definitionOf(tool: string): ToolDefinition | undefined {
    return this.tools.find(({ name }) => name === tool);
  }

  /** The names of the tools that can be loaded, or undefined if the window does not list them. */
  loadableTools(): string[] | undefined {
    const texts = [this.definitionOf(LOAD_TOOLS)?.description, this.resultOf(LIST_TOOLS)?.text];
    const list = texts.find((text) => text?.includes(LOADABLE))?.split(LOADABLE)[1];
    return list?.replace(/\.$/, '').split(', ');
  }

  /** Whether a tool can be called, now or after loading it. */
  offers(tool: string): boolean {
    return !!this.definitionOf(tool) || !!this.loadableTools()?.includes(tool);
  }

  /** The newest result of a call, or the line that names its handle. */
  resultOf({ tool, args }: Call): Result | undefined {
    const json = JSON.stringify(args);
    const listed = this.handles.findLast(({ source }) => source === callLabel(tool, json));
    const result = this.results.get(tool + json);
    if (result) this.used.set(tool + json, result);
    return result ?? (listed && { text: listed.line, failed: false });
  }

  timesSaid(sentence: string): number {
    return (this.offers('open_file') ? this.saidForQuestion : this.said).split(sentence).length - 1;
  }

  /** A chat about files may need the same call for many questions, and none of those is a retry. */
  private get saidForQuestion(): string {
    const { messages } = this.request;
    if (this.questions.length === 1) return this.said;
    const turn = messages.slice(messages.findLastIndex(isQuestion));
    return turn
      .flatMap((message) => (message.role === 'assistant' || isSummary(message) ? message.text : []))
      .join('\n');
  }
}
