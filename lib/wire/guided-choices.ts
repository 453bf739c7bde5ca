import { isReaderName } from '../core/retrieval/reader-names';
import type { ToolDefinition } from '../core/session/blocks';
import { HANDLE_PATTERN } from '../core/session/handle-names';
import { callLabel } from '../core/session/labels';
import type { Message, ModelRequest, ToolCall } from '../core/session/request';
import type { Schema } from './guided-schema';
import { toolInput } from './valid-request';

const MOST_EMPTY_READS = 2;
/** A word with a digit in it, such as an id or a date. */
const IDENTIFIER = /\b(?=[\w.-]*\d)\w[\w.-]+\w/g;
/** A handle, and one line at most. */
const BLIND_POINTER = /^\[h_\w+\].*$/;

/**
 * Follows a conversation, and says what a guided model may call next. A small model cannot tell whether it has the
 * answer yet, and would call for ever. So its choices narrow, until only the answer is left.
 */
export class Choices {
  private readonly handles = new Set<string>();
  private isSqlAdvised = false;
  /** Since the user's last message. */
  private made: ToolCall[] = [];
  /** The identifiers in the question that no result has had. */
  private unseen: string[] = [];
  private isAtPointer = false;
  /** The last result, reads apart, is a pointer that shows nothing. */
  private isBlind = false;
  private readsLeft = MOST_EMPTY_READS;

  constructor(private readonly request: ModelRequest) {}

  follow(message: Message): void {
    if (message.role === 'assistant') return void this.made.push(...message.calls);
    if (message.role === 'user') {
      this.made = [];
      this.unseen = message.text.split('\n\n')[0].match(IDENTIFIER) ?? [];
    } else this.unseen = this.unseen.filter((word) => !message.text.includes(word));
    this.isAtPointer = false;
    if (message.role === 'tool' && isReaderName(message.tool)) {
      // A reply that found nothing is only a heading.
      this.readsLeft = !message.failed && message.text.includes('\n') ? 0 : this.readsLeft - 1;
      return;
    }
    this.isBlind = message.role === 'tool' && BLIND_POINTER.test(message.text);
    this.readsLeft = MOST_EMPTY_READS;
    this.isSqlAdvised ||= message.text.includes('query_handle');
    const handles = message.text.match(HANDLE_PATTERN) ?? [];
    for (const handle of handles) this.handles.add(handle);
    this.isAtPointer = message.role === 'tool' && handles.length > 0;
  }

  /** Left to choose, a small model does not open a pointer that shows nothing, and makes an answer up. */
  mustRead(): boolean {
    return !!this.request.isSmall && this.isBlind && this.readsLeft > 0;
  }

  /**
   * Asked about an identifier that a pointer does not show, a small model gives a figure that it does show, or searches
   * for a column's name. So this search is its only choice.
   */
  dueSearch(): ToolDefinition | undefined {
    if (!this.request.isSmall || !this.isAtPointer || this.unseen.length === 0) return undefined;
    const grep = this.callable().find(({ name }) => name === 'grep_handle');
    if (!grep) return undefined;
    const properties = {
      ...(grep.parameters as Schema).properties,
      pattern: { type: 'string', enum: this.unseen },
    };
    return { ...grep, parameters: { ...grep.parameters, properties } };
  }

  /** Such as `get_order(id=7)`. */
  labelOf(callId: string): string {
    const call = this.made.findLast(({ id }) => id === callId);
    return call ? callLabel(call.tool, call.arguments) : 'a tool';
  }

  /** Each tool's parameters hold only the values that are left to choose from. */
  callable(): ToolDefinition[] {
    const { tools, isSmall } = this.request;
    const written = this.made.map(({ tool, arguments: args }) => `${tool} ${args}`);
    if (isSmall && new Set(written).size < written.length) return [];
    return tools.flatMap((tool) => {
      const schema = tool.parameters as Schema;
      const unmade = (): Schema | undefined => (isSmall ? this.unmade(tool.name, schema) : schema);
      const parameters = isReaderName(tool.name) ? this.forReader(tool.name, schema) : unmade();
      return parameters ? { ...tool, parameters } : [];
    });
  }

  private forReader(name: string, schema: Schema): Schema | undefined {
    const { tools, isSmall } = this.request;
    // SQL is for records, whose pointers advise it.
    const hasSimpler =
      name === 'query_handle' && !this.isSqlAdvised && tools.some((tool) => tool.name === 'grep_handle');
    if (this.handles.size === 0 || (isSmall && (this.readsLeft <= 0 || hasSimpler))) return undefined;
    const { properties } = schema;
    if (!properties?.handle) return schema;
    return { ...schema, properties: { ...properties, handle: { type: 'string', enum: [...this.handles] } } };
  }

  /** A tool with no arguments, or with one that has few values, loses the calls that were made. */
  private unmade(name: string, schema: Schema): Schema | undefined {
    const earlier = this.made.filter(({ tool }) => tool === name).map((call) => toolInput(call.arguments));
    const [[field, values] = [], ...others] = Object.entries(schema.properties ?? {});
    if (earlier.length === 0) return schema;
    if (!field) return schema.properties && !schema.additionalProperties ? undefined : schema;
    if (others.length > 0 || !values?.enum) return schema;
    const left = values.enum.filter((value) => earlier.every((args) => args[field] !== value));
    return left.length > 0 ? { ...schema, properties: { [field]: { ...values, enum: left } } } : undefined;
  }
}
