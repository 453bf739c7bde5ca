// Reads what a model writes for a guided request: see lib/wire/guided.ts.
import { parseExact, stringifyExact } from '../../core/text/exact-json';
import { parseJson } from '../../core/text/json';
import { parseObject } from '../../wire/valid-request';
import type { ModelResponse, TextListener } from '../model';

/** Whole characters only, so that what has come so far can be parsed. */
const ANSWER_SO_FAR = /^\s*\{\s*"answer"\s*:\s*"((?:[^"\\]|\\u[\da-fA-F]{4}|\\[^u])*)/;
const UNUSABLE = 'The model wrote neither a tool call nor an answer.';

function answerIn(json: string): string {
  const [, escaped = ''] = ANSWER_SO_FAR.exec(json) ?? [];
  return String(parseJson(`"${escaped}"`) ?? '').replace(/[\ud800-\udbff]$/u, '');
}

/** Takes the JSON as it streams in, and passes on only the text of an answer. */
export function answerListener(onText?: TextListener): TextListener {
  let [json, shown] = ['', 0];
  return (delta, kind) => {
    if (kind === 'reasoning') return onText?.(delta, kind);
    json += delta;
    const answer = answerIn(json);
    if (answer.length > shown) onText?.(answer.slice(shown), kind);
    shown = Math.max(shown, answer.length);
  };
}

/** The call or the answer that a response's text holds. */
export function readGuided(response: ModelResponse): ModelResponse {
  if (response.unfinished) return { ...response, text: answerIn(response.text) };
  const reply = parseObject(response.text, parseExact);
  if (typeof reply?.tool === 'string') {
    return {
      ...response,
      text: '',
      calls: [{ tool: reply.tool, arguments: stringifyExact(reply.arguments ?? {}) }],
    };
  }
  if (typeof reply?.answer === 'string' && reply.answer.trim()) return { ...response, text: reply.answer };
  // A server that ignores the schema lets the model answer in plain text.
  return reply ? { ...response, unfinished: UNUSABLE } : response;
}
