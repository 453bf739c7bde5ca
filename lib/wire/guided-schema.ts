import { isReaderName } from '../core/retrieval/reader-names';
import type { ToolDefinition } from '../core/session/blocks';
import type { ModelRequest, ToolCall } from '../core/session/request';
import { isObject } from '../core/text/json';
import { toolInput } from './valid-request';

export interface Schema {
  properties?: Record<string, Schema>;
  required?: string[];
  enum?: (string | number | boolean | null)[];
  description?: string;
  [keyword: string]: unknown;
}

/** Servers turn a schema into a grammar, and refuse one that these make too large. The tool checks them anyway. */
const UNSUPPORTED = ['pattern', 'format', 'minimum', 'maximum', 'maxLength', 'maxItems'];

const objectOf = (properties: Record<string, Schema>): Schema => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

const ANSWER = objectOf({ answer: { type: 'string', minLength: 1 } });

/** Allows an answer, or one call that could tell the model something new. */
export function replySchema(tools: ToolDefinition[], handles: string[], request: ModelRequest): Schema {
  const made = callsForQuestion(request);
  const written = made.map(({ tool, arguments: args }) => `${tool} ${args}`);
  // A small model that has repeated itself once goes on doing so.
  if (written.slice(0, -1).includes(written.at(-1)!)) return ANSWER;

  const $defs: Record<string, Schema> = {};
  const calls = tools.flatMap(({ name, parameters }, at) => {
    const args = narrowed(name, forGrammar(parameters, `#/$defs/tool${at}`), handles, made);
    if (!args) return [];
    if (JSON.stringify(args).includes('"$ref"')) $defs[`tool${at}`] = args;
    return objectOf({ tool: { type: 'string', enum: [name] }, arguments: args });
  });
  const anyOf = request.mustCall && calls.length > 0 ? calls : [...calls, ANSWER];
  return { anyOf, ...(Object.keys($defs).length > 0 && { $defs }) };
}

function callsForQuestion({ messages }: ModelRequest): ToolCall[] {
  const asked = messages.findLastIndex(({ role }) => role === 'user');
  return messages.slice(asked + 1).flatMap((message) => (message.role === 'assistant' ? message.calls : []));
}

/** A tool's references start at its own schema, which will be at `root`. */
function forGrammar(parameters: ToolDefinition['parameters'], root: string): Schema {
  const text = JSON.stringify(parameters, (key, value: unknown) => {
    if (UNSUPPORTED.includes(key) && !isObject(value)) return undefined;
    return key === '$ref' && typeof value === 'string' ? value.replace(/^#/, () => root) : value;
  });
  const schema: Schema = JSON.parse(text);
  return { type: 'object', ...(schema.properties && { additionalProperties: false }), ...schema };
}

/** A reader gets only handles that exist. A tool with few possible calls loses those that were made, or is dropped. */
function narrowed(name: string, schema: Schema, handles: string[], made: ToolCall[]): Schema | undefined {
  const { properties = {} } = schema;
  if (isReaderName(name) && properties.handle) {
    return { ...schema, properties: { ...properties, handle: { type: 'string', enum: handles } } };
  }
  const earlier = made.filter(({ tool }) => tool === name).map((call) => toolInput(call.arguments));
  const [only, ...others] = Object.keys(properties);
  if (!only) return earlier.length > 0 && schema.additionalProperties === false ? undefined : schema;
  if (others.length > 0 || !properties[only].enum) return schema;
  const left = properties[only].enum.filter((value) => earlier.every((args) => args[only] !== value));
  return left.length > 0
    ? { ...schema, properties: { [only]: { ...properties[only], enum: left } } }
    : undefined;
}
