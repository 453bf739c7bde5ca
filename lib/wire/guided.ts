// A request for a model that cannot be trusted to call tools, or whose chat template has no place for them. The tools
// are described in plain turns, and a JSON Schema lets the model write nothing but a valid call or an answer.
//
// Each turn's text depends only on the turns before it, so a request always starts with the whole of the last one,
// which the server has cached.
import { isReaderName } from '../core/retrieval/reader-names';
import type { ToolDefinition } from '../core/session/blocks';
import {
  isReminder,
  isSummary,
  type Message,
  type ModelRequest,
  type ToolCall,
} from '../core/session/request';
import { parseExact, stringifyExact } from '../core/text/exact-json';
import { clip } from '../core/text/strings';
import { Choices } from './guided-choices';
import { replySchema, type Schema } from './guided-schema';
import { betweenUserTurns, resultText, toolInput } from './valid-request';

export interface GuidedRequest {
  /** It has no tools. Its messages are the user's and the assistant's, in turn. */
  plain: ModelRequest;
  /** What the response must match. With none, there is nothing to call, and the response is the answer. */
  schema?: Schema;
  /** Where an answer ends. */
  stopSequences?: string[];
}

const HOW_TO_REPLY = 'To use a tool, reply {"tool":"…","arguments":{…}}. To answer, reply {"answer":"…"}.';
const ANSWER_NOW = 'Answer in one or two sentences, with the exact names and values from the results above.';
const ANSWER_OR_CALL = `${ANSWER_NOW} Use a tool only if they do not show the answer.`;
/** A small model may carry on after its answer, and make up our next turn. */
const STARTS_OF_OUR_TURN = ['\n\nResult of ', '\n\nQuestion: '];
const LONGEST_REMINDER = 300;

export function guide(request: ModelRequest): GuidedRequest {
  const choices = new Choices(request);
  const described = request.tools.filter(({ name }) => !isReaderName(name));
  // A small model that has been shown JSON answers in JSON, and copies old arguments. The schema alone gives it the form.
  const showsJson = !request.isSmall;
  const howToReply = showsJson && HOW_TO_REPLY;
  const system = paragraphs(
    request.system,
    ...(described.length > 0 ? [describe(described), howToReply] : []),
  );
  const messages: Message[] = [];
  let question = '';

  for (const message of betweenUserTurns(request.messages)) {
    if (message.role === 'assistant') {
      const text = showsJson ? responseText(message, choices.callable().length > 0) : message.text;
      if (text) messages.push({ role: 'assistant', text, calls: [] });
      choices.follow(message);
      continue;
    }
    choices.follow(message);
    const callable = choices.callable();
    // Readers are described beside the first pointer, which is where a small model can still see them.
    const added = callable.filter(({ name }) => !described.some((tool) => tool.name === name));
    const parts = [
      message.role === 'tool'
        ? `Result of ${choices.labelOf(message.callId)}:\n${resultText(message.text)}`
        : message.text,
      added.length > 0 && describe(added),
      added.length > 0 && described.length === 0 && howToReply,
    ];
    described.push(...added);
    if (message.role === 'user' && !isSummary(message) && !isReminder(message)) question = message.text;
    // A small model responds to whatever it read last.
    if (message.role === 'tool' && question) {
      const reminder = `Question: ${clip(question.split('\n\n')[0], LONGEST_REMINDER)}`;
      const ending = callable.length > 0 ? ANSWER_OR_CALL : ANSWER_NOW;
      parts.push(request.isSmall ? `${reminder}\n${ending}` : reminder);
    }
    const last = messages.at(-1);
    if (last?.role === 'user') last.text = paragraphs(last.text, ...parts);
    else messages.push({ role: 'user', text: paragraphs(...parts) });
  }
  const due = choices.dueSearch();
  const callable = due ? [due] : choices.callable();
  const hasResults = request.messages.some(({ role }) => role === 'tool');
  const mayAnswer = !request.mustCall && !due && !choices.mustRead();
  return {
    plain: { system, tools: [], messages, maxOutputTokens: request.maxOutputTokens },
    schema: callable.length > 0 ? replySchema(callable, mayAnswer) : undefined,
    stopSequences: request.isSmall && callable.length === 0 && hasResults ? STARTS_OF_OUR_TURN : undefined,
  };
}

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
