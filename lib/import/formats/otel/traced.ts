// Langfuse and LangSmith keep a call's input and output as the program gave them, in any SDK's shape.
// These functions restate them as attributes of the GenAI conventions, so that one reader serves every trace.

import { isObject } from '../../../core/text/json';
import { asId, asList, asObject, asObjects, asString, type JsonObject } from '../../../wire/fields';
import { readParts, textOf } from '../../../wire/parts';
import { callIdOf, isCallItem, isResultItem } from '../../../wire/responses';
import { isLangChainSummary, unwrap } from '../langchain';
import { decode, type Attributes } from './spans';

const ROLES = /^(system|developer|user|human|assistant|ai|model|tool|function|summary)$/i;

function fromResponsesItem(item: JsonObject): JsonObject | undefined {
  const id = callIdOf(item);
  if (isResultItem(item)) return { role: 'tool', tool_call_id: id, content: item.output };
  if (isCallItem(item)) {
    const input = item.arguments ?? item.input ?? item.action;
    return { role: 'assistant', parts: [{ type: 'tool_call', id, name: item.name ?? item.type, input }] };
  }
  if (item.type !== 'reasoning' || !item.summary) return undefined;
  const thinking = textOf(readParts(item.summary));
  return { role: 'assistant', parts: [{ type: 'thinking', thinking, signature: item.encrypted_content }] };
}

/** Any SDK's message, with a `role`. `speaker` is the role of one that has none. */
function plainMessage(given: unknown, speaker: string): JsonObject {
  if (!isObject(given)) return { role: speaker, content: given };
  if (given.toolCallId && given.toolName)
    return { role: speaker, content: [{ type: 'tool-call', ...given }] };
  const item = given.role ? undefined : fromResponsesItem(given);
  if (item) return item;
  const fields = given.role ? given : unwrap(given);
  if (![fields.role, fields.content, fields.parts, fields.tool_calls].some((field) => field != null)) {
    return { role: speaker, content: given };
  }
  const role = asString(fields.role) || (ROLES.test(asString(fields.type)) ? asString(fields.type) : speaker);
  const { tool_calls: raw } = asObject(fields.additional_kwargs);
  return {
    ...fields,
    // Langfuse's handler for LangChain.js gives a result its tool's name as its role.
    role: isLangChainSummary(fields) ? 'summary' : ROLES.test(role) ? role : 'tool',
    tool_calls: asList(fields.tool_calls).length > 0 ? fields.tool_calls : raw,
  };
}

/** Langfuse's handler for LangChain lists the tools on offer as messages. */
function definitionIn({ role, content, tool_call_id: id }: JsonObject): JsonObject[] {
  const { function: nested, input_schema: schema } = asObject(content);
  return role === 'tool' && !id && (nested ?? schema) ? [asObject(content)] : [];
}

function requestAttributes(input: unknown, tools: unknown): Attributes {
  const request = asObject(input);
  const config = asObject(request.config);
  const listed =
    request.messages ?? request.contents ?? request.input ?? request.prompts ?? request.prompt ?? input;
  // LangChain takes a batch of conversations, which in practice holds one.
  const messages = [listed ?? []].flat(2).map((message) => plainMessage(message, 'user'));
  const declared = asObjects(config.tools).flatMap((tool) => asList(tool.function_declarations));
  return {
    'gen_ai.input.messages': messages.filter((message) => definitionIn(message).length === 0),
    'gen_ai.system_instructions': request.system ?? request.instructions ?? config.system_instruction,
    'gen_ai.tool.definitions': [
      ...asList(request.tools ?? tools),
      ...declared,
      ...messages.flatMap(definitionIn),
    ],
  };
}

/** The message in a whole response, or a list of the pieces that make it up. */
function replyIn(output: unknown): unknown {
  const { choices, candidates, generations, message, messages, output: items, content } = asObject(output);
  const [choice] = asObjects(asList(choices ?? candidates ?? generations).flat());
  if (choice) return choice.message ?? choice.content ?? choice.text;
  return asObject(content).parts
    ? content
    : content == null
      ? (message ?? messages ?? items ?? output)
      : output;
}

function replyAttributes(output: unknown): Attributes {
  const pieces = [replyIn(output) ?? []].flat().map((piece) => plainMessage(piece, 'assistant'));
  const parts = pieces.flatMap((piece) => piece.parts ?? piece.content ?? []);
  const calls = pieces.flatMap((piece) => asList(decode(piece.tool_calls)));
  return { 'gen_ai.output.messages': pieces.length > 1 ? [{ parts, tool_calls: calls }] : pieces };
}

export const modelAttributes = (
  model: unknown,
  input: unknown,
  output: unknown,
  tools?: unknown,
): Attributes => ({
  'gen_ai.operation.name': 'chat',
  'gen_ai.request.model': model,
  ...requestAttributes(input, tools),
  ...replyAttributes(output),
});

/** A tool of LangChain's returns the whole message for the model. */
export function toolAttributes(id: unknown, input: unknown, output: unknown): Attributes {
  const message = unwrap(asObject(output));
  return {
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.call.id': asId(id ?? message.tool_call_id),
    'gen_ai.tool.call.arguments': input,
    'gen_ai.tool.call.result': message.tool_call_id ? message.content : output,
  };
}
