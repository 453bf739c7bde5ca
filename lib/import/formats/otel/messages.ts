// A traced message may be in the GenAI conventions' shape, or in that of the provider or SDK that it went to.

import { isObject } from '../../../core/text/json';
import { asId, asList, asObject, asObjects, asString, type JsonObject } from '../../../wire/fields';
import { addContent, UNSENT, type Piece, type Speaker } from '../../mixed-content';
import { readParts, readValue, reasoningParts, type Parts } from '../../../wire/parts';
import type { ThreadBuilder } from '../../thread-builder';
import type { Response } from '../../transcript';
import { readGeminiPart } from '../gemini-cli';
import { readSdkPart } from '../vercel-ai';
import { decode } from './spans';

const BLOCK_TYPES =
  /^(text|image|image_url|input_text|output_text|input_image|tool_use|tool_result|thinking)$/;
const isBlock = (block: unknown): boolean =>
  isObject(block) &&
  (BLOCK_TYPES.test(asString(block.type)) ||
    ['text', 'toolUse', 'toolResult'].includes(Object.keys(block).join()));

/** Text that is the JSON of content blocks stands for those blocks. Other JSON is just text. */
function blocksIn(content: unknown): unknown {
  const blocks = asList(asString(content).startsWith('[') && decode(content));
  return blocks.length > 0 && blocks.every(isBlock) ? blocks : content;
}

const resultBody = (value: unknown): Parts =>
  asList(blocksIn(value)).some(isBlock) ? readParts(blocksIn(value)) : readValue(value);

/** The GenAI conventions' parts, and those of the providers that instrumentations pass through. */
function readPart(given: JsonObject): Piece | undefined {
  const part = asObject(given.toolUse ?? given.toolResult ?? given);
  const type = given.toolUse ? 'tool_use' : given.toolResult ? 'tool_result' : part.type;
  const call = { id: asId(part.tool_use_id ?? part.toolUseId ?? part.id), tool: asString(part.name) };
  if (type === 'tool_call' || type === 'tool_use')
    return { kind: 'call', ...call, input: part.arguments ?? part.input ?? part.args };
  if (type === 'tool_call_response' || type === 'tool_result') {
    const body = resultBody(part.response ?? part.result ?? part.content);
    return { kind: 'result', ...call, body, failed: part.is_error === true };
  }
  if (type === 'thinking' || (type === 'reasoning' && 'content' in part)) {
    return {
      kind: 'reasoning',
      body: reasoningParts(asString(part.thinking ?? part.content), part.signature),
    };
  }
  if (type === 'redacted_thinking') return { kind: 'reasoning', body: reasoningParts('', part.data) };
  // In LangChain's messages, these repeat `tool_calls`.
  if (type === 'function_call' || type === 'tool_call_chunk') return UNSENT;
  if (type === 'text' && 'content' in part) return { kind: 'content', part: part.content };
  if (type === 'blob' || type === 'uri')
    return { kind: 'content', part: { ...part, type: part.modality === 'image' ? 'image' : 'file' } };
  return readSdkPart(part) ?? readGeminiPart(part);
}

function speakerOf({ role }: JsonObject): Speaker {
  if (/^(assistant|model|ai)$/i.test(asString(role))) return 'assistant';
  return /^(system|developer)$/i.test(asString(role)) ? 'system' : 'user';
}

export function addMessage(
  thread: ThreadBuilder,
  message: JsonObject,
  step?: Pick<Response, 'model' | 'usage'>,
): void {
  const role = asString(message.role).toLowerCase();
  const content = message.parts ?? blocksIn(message.content);
  const parts = [content].flat();
  const holds = (kind: Piece['kind']): boolean =>
    asObjects(parts).some((part) => readPart(part)?.kind === kind);
  if ((role === 'tool' || role === 'function') && !holds('result')) {
    const id = message.tool_call_id ?? message.id;
    const result = {
      type: 'tool_result',
      id,
      name: message.name,
      content,
      is_error: message.status === 'error',
    };
    return addContent(thread, 'user', result, readPart);
  }
  if (role === 'summary') return void thread.summary(readParts(content));
  const calls = asObjects(holds('call') ? [] : decode(message.tool_calls)).map((call) => ({
    id: call.id,
    ...asObject(call.function ?? call),
    type: 'tool_call',
  }));
  const speaker = speakerOf(message);
  if (speaker === 'assistant') thread.response(step);
  addContent(thread, speaker, [...parts, ...calls], readPart);
}
