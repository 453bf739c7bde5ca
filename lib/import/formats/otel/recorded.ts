// Where each instrumentation records a call's messages and tools.

import type { ToolDefinition } from '../../../core/session/blocks';
import { asList, asObject, asObjects, type JsonObject } from '../../../wire/fields';
import { readTools } from '../../../wire/parts';
import { decode, listAt, type Attributes, type Span } from './spans';

type Recorded = Pick<Span, 'attributes' | 'events'>;

/** `llm.input_messages.N.message.…` */
function fromOpenInference(flat: Attributes): JsonObject {
  const parts = listAt(flat, 'message.contents').map((part) =>
    part['message_content.type'] === 'image'
      ? { type: 'image', url: part['message_content.image.image.url'] }
      : part['message_content.text'],
  );
  const calls = listAt(flat, 'message.tool_calls').map((call) => ({
    id: call['tool_call.id'],
    name: call['tool_call.function.name'],
    arguments: call['tool_call.function.arguments'],
  }));
  return {
    // A result in Anthropic's shape keeps the user's role.
    role: flat['message.tool_call_id'] ? 'tool' : flat['message.role'],
    content: flat['message.content'] ?? parts,
    name: flat['message.name'],
    tool_call_id: flat['message.tool_call_id'],
    tool_calls: calls,
  };
}

/** `gen_ai.prompt.N.…` and `gen_ai.completion.N.…` */
const fromFlattened = (flat: Attributes): JsonObject => ({ ...flat, tool_calls: listAt(flat, 'tool_calls') });

/** The conventions once gave each message a span event, and now allow one event that holds them all. */
const withEvents = ({ attributes, events }: Recorded): Attributes => ({
  ...events.find(({ name }) => name === 'gen_ai.client.inference.operation.details')?.attributes,
  ...events.find(({ name }) => name === 'gen_ai.content.prompt')?.attributes,
  ...events.find(({ name }) => name === 'gen_ai.content.completion')?.attributes,
  ...attributes,
});

const firstFilled = <T>(...lists: T[][]): T[] => lists.find((list) => list.length > 0) ?? [];
const adkRequest = (attributes: Attributes): JsonObject =>
  asObject(decode(attributes['gcp.vertex.agent.llm_request']));

export function inputOf(span: Recorded): JsonObject[] {
  const attributes = withEvents(span);
  const adk = adkRequest(attributes);
  const messages = firstFilled(
    listAt(attributes, 'llm.input_messages').map(fromOpenInference),
    listAt(attributes, 'gen_ai.prompt').map(fromFlattened),
    asObjects(
      decode(
        attributes['gen_ai.input.messages'] ??
          attributes['gen_ai.prompt'] ??
          attributes['ai.prompt.messages'],
      ),
    ),
    asObjects(adk.contents),
    span.events.flatMap(({ name, attributes: fields }) => {
      const role = /^gen_ai\.(system|user|assistant|tool)\.message$/.exec(name)?.[1];
      return role ? [{ role, ...fields }] : [];
    }),
  );
  const system = decode(attributes['gen_ai.system_instructions']) ?? asObject(adk.config).system_instruction;
  const isNeeded = system && messages.length > 0 && messages[0].role !== 'system';
  return isNeeded ? [{ role: 'system', content: system }, ...messages] : messages;
}

export function outputOf(span: Span): JsonObject {
  const attributes = withEvents(span);
  const choice = span.events.find(({ name }) => name === 'gen_ai.choice')?.attributes;
  const sdkCalls = asObjects(decode(attributes['ai.response.toolCalls'])).map((call) => ({
    ...call,
    type: 'tool-call',
  }));
  const chosen = decode(choice?.message);
  const [message] = firstFilled(
    listAt(attributes, 'llm.output_messages').map(fromOpenInference),
    listAt(attributes, 'gen_ai.completion').map(fromFlattened),
    asObjects(decode(attributes['gen_ai.output.messages'] ?? attributes['gen_ai.completion'])),
    asObjects([asObject(decode(attributes['gcp.vertex.agent.llm_response'])).content, chosen]),
    [{ content: choice?.message ?? [attributes['ai.response.text'], ...sdkCalls] }],
  );
  return { ...message, role: 'assistant' };
}

export function toolsOf({ attributes }: Recorded): ToolDefinition[] {
  const tools = firstFilled<unknown>(
    listAt(attributes, 'llm.tools').map((tool) => decode(tool['tool.json_schema'])),
    listAt(attributes, 'llm.request.functions').map((tool) => ({
      ...tool,
      parameters: decode(tool.parameters ?? tool.input_schema),
    })),
    asList(decode(attributes['gen_ai.tool.definitions'] ?? attributes['ai.prompt.tools'])).map(decode),
    asObjects(asObject(adkRequest(attributes).config).tools).flatMap((tool) =>
      asList(tool.function_declarations),
    ),
  );
  return readTools(tools);
}
