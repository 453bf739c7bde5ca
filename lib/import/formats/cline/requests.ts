// `ui_messages.json` is what the panel showed. Only it has every request's usage, and what Cline hid from the model.

import { parseJson } from '../../../core/text/json';
import { asCount, asList, asObject, asString, type JsonObject } from '../../../wire/fields';

export interface Request {
  time: unknown;
  /** The place of its response in the history. Roo Code does not give it. */
  place?: number;
  model: string;
  /** `tokensIn`, `tokensOut`, `cacheReads`, `cacheWrites`, and in most versions the newest message, as `request`. */
  figures: JsonObject;
  /** The first and last places of the messages that it left out. */
  hidden: number[];
  /** What was shown from then until the next request. */
  shown: JsonObject[];
}

/** Where a result, or the harness's note, starts in the text of a request. */
const BLOCK_START = /\n\n(?=\[\w+(?: [^\n]*)?\] Result:|<environment_details>)/;
const HEADING = /^\[(\w+)(?: (?:for |to )?([^]*?))?\] Result:/;
const CALLS =
  /^(tool|command|use_mcp_server|followup|plan_mode_respond|completion_result|browser_action_launch)$/;

export const isShown = ({ ts, type, say, ask }: JsonObject): boolean =>
  typeof ts === 'number' && (type === 'say' || type === 'ask') && typeof (say ?? ask) === 'string';

export function requestsIn(shown: readonly JsonObject[]): Request[] {
  const requests: Request[] = [];
  for (const message of shown) {
    const { ts, say, text, modelInfo, conversationHistoryIndex: index } = message;
    const last = requests.at(-1);
    // A request is logged before the history is cut for it, so the range shows on what follows.
    if (last && last.shown.length === 0)
      last.hidden = asList(message.conversationHistoryDeletedRange).map(asCount);
    if (say !== 'api_req_started') last?.shown.push(message);
    else {
      requests.push({
        time: ts,
        place: typeof index === 'number' ? index + 2 : undefined,
        model: asString(asObject(modelInfo).modelId),
        figures: asObject(parseJson(asString(text))),
        hidden: [],
        shown: [],
      });
    }
  }
  return requests;
}

/** The panel names tools its own way, so their real names come from the headings of their results. */
function callsOf({ shown }: Request, answers: readonly string[]): JsonObject[] {
  const uses = shown.filter(({ say, ask, text }) => text && CALLS.test(asString(ask ?? say)));
  // A message may be shown twice, as it is streamed and when it is whole.
  const inputs = [...new Set(uses.map(({ text }) => asString(text).replace(/REQ_APP$/, '')))];
  const headings = answers.flatMap((text) => [HEADING.exec(text) ?? []].filter(({ length }) => length > 0));
  if (headings.length === 0) return inputs.map((text) => ({ type: 'text', text }));
  return headings.map(([, name, subject = ''], at) => ({
    type: 'tool_use',
    name,
    input: inputs.length === headings.length ? inputs[at] : subject,
  }));
}

/** A history in the API's shape, for when its own file was not opened. The model's words are as they were shown. */
export function historyOf(requests: readonly Request[]): JsonObject[] {
  const blocksOf = (request?: Request): string[] => asString(request?.figures.request).split(BLOCK_START);
  return requests.flatMap((request, at) => {
    const words = request.shown.flatMap(({ say, text }): JsonObject[] =>
      say === 'reasoning'
        ? [{ type: 'thinking', thinking: text }]
        : say === 'text'
          ? [{ type: 'text', text }]
          : [],
    );
    const content = [...words, ...callsOf(request, blocksOf(requests[at + 1]))];
    return [
      { role: 'user', ts: request.time, content: blocksOf(request).map((text) => ({ type: 'text', text })) },
      { role: 'assistant', ts: request.shown.at(0)?.ts, content },
    ];
  });
}
