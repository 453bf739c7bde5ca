// A request for a model that cannot be trusted to call tools, or whose chat template has no place for them. The tools
// are described in plain turns, and a JSON Schema lets the model write nothing but a valid call or an answer.
//
// Each turn's text depends only on the turns before it, so a request always starts with the whole of the last one,
// which the server has cached. What may be called at this step is decided by the schema, which is not in the prompt.
import { isReaderName } from '../core/retrieval/reader-names';
import type { ToolDefinition } from '../core/session/blocks';
import { HANDLE_PATTERN } from '../core/session/handle-names';
import {
  isReminder,
  isSummary,
  type Message,
  type ModelRequest,
  type ToolCall,
} from '../core/session/request';
import { parseExact, stringifyExact } from '../core/text/exact-json';
import { clip } from '../core/text/strings';
import { replySchema, type Schema } from './guided-schema';
import { betweenUserTurns, resultText, toolInput } from './valid-request';

export interface GuidedRequest {
  /** It has no tools. Its messages are the user's and the assistant's, in turn. */
  plain: ModelRequest;
  /** What the response must match. With none, there is nothing to call, and the response is the answer. */
  schema?: Schema;
}

const HOW_TO_REPLY =
  'Reply in JSON. To use a tool: {"tool":"…","arguments":{…}}. To give your answer: {"answer":"…"}.';

const LONGEST_REMINDER = 300;

export function guide(request: ModelRequest): GuidedRequest {
  const offered = request.tools.filter(({ name }) => !isReaderName(name));
  const system = paragraphs(request.system, ...(offered.length > 0 ? [describe(offered), HOW_TO_REPLY] : []));
  const handles = new Set<string>();
  const messages: Message[] = [];
  let question = '';

  for (const message of betweenUserTurns(request.messages)) {
    if (message.role === 'assistant') {
      messages.push({ role: 'assistant', text: responseText(message, offered.length > 0), calls: [] });
      continue;
    }
    if (message.role === 'user' && !isSummary(message) && !isReminder(message)) question = message.text;
    for (const handle of message.text.match(HANDLE_PATTERN) ?? []) handles.add(handle);
    // Readers are described beside the first pointer, which is where a small model can still see them.
    const readers = request.tools.filter(
      (tool) => handles.size > 0 && !offered.includes(tool) && isWorthOffering(tool, message, request),
    );
    const text = paragraphs(
      message.role === 'tool' ? `Result of ${message.tool}:\n${resultText(message.text)}` : message.text,
      readers.length > 0 && describe(readers),
      readers.length > 0 && offered.length === 0 && HOW_TO_REPLY,
      message.role === 'tool' && question !== '' && reminderOf(question),
    );
    offered.push(...readers);
    const last = messages.at(-1);
    if (last?.role === 'user') last.text = paragraphs(last.text, text);
    else messages.push({ role: 'user', text });
  }
  return {
    plain: { system, tools: [], messages, maxOutputTokens: request.maxOutputTokens },
    schema: offered.length > 0 ? replySchema(offered, [...handles], request) : undefined,
  };
}

/** SQL is offered for records, whose pointers recommend it, or if nothing simpler is. */
const isWorthOffering = ({ name }: ToolDefinition, { text }: Message, { tools }: ModelRequest): boolean =>
  name !== 'query_handle' || text.includes(name) || tools.every((tool) => tool.name !== 'grep_handle');

/** A small model responds to whatever it read last. */
const reminderOf = (question: string): string =>
  `Question: ${clip(question.split('\n\n')[0], LONGEST_REMINDER)}`;

const paragraphs = (...texts: (string | false)[]): string => texts.filter(Boolean).join('\n\n');

const describe = (tools: ToolDefinition[]): string =>
  ['Tools:', ...tools.map((tool) => `- ${signature(tool)}: ${tool.description}`)].join('\n');

function signature({ name, parameters }: ToolDefinition): string {
  const { properties = {}, required = [] } = parameters as Schema;
  const fields = Object.entries(properties).map(([field, { description }]) => {
    return `${field}${required.includes(field) ? '' : '?'}${description ? ` /* ${description} */` : ''}`;
  });
  return `${name}(${fields.join(', ')})`;
}

function responseText({ text, calls }: { text: string; calls: ToolCall[] }, isJson: boolean): string {
  if (calls.length === 0) return isJson ? JSON.stringify({ answer: text }) : text;
  const written = calls.map(({ tool, arguments: args }) => ({
    tool,
    arguments: toolInput(args, parseExact),
  }));
  return written.map((call) => stringifyExact(call)).join('\n');
}
