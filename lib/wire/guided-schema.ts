import type { ToolDefinition } from '../core/session/blocks';
import { isObject } from '../core/text/json';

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

/** Matches one call of one of the tools, or else an answer. */
export function replySchema(tools: ToolDefinition[], mayAnswer: boolean): Schema {
  const $defs: Record<string, Schema> = {};
  const calls = tools.map(({ name, parameters }, at) => {
    const args = forGrammar(parameters, `#/$defs/tool${at}`);
    if (JSON.stringify(args).includes('"$ref"')) $defs[`tool${at}`] = args;
    return objectOf({ tool: { type: 'string', enum: [name] }, arguments: args });
  });
  return { anyOf: mayAnswer ? [...calls, ANSWER] : calls, ...(Object.keys($defs).length > 0 && { $defs }) };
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
