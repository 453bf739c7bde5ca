// Before they used the API's tools, Cline and Roo Code had the model write each call as XML in its text,
// and sent the result as user text under a heading that names the tool.

import { asObjects, asString, type JsonObject } from '../../../wire/fields';
import { blocksOf } from '../../../wire/parts';

const RESULT_HEADING = /^\[(\w+)(?: [^]*?)?\] Result:(?:\n| Done\b|$)/;
/** What the harness adds to a message after its results. */
const HARNESS_NOTE = /^\s*<environment_details>/;
/** Tools that may never appear in a heading: one ends the task, and the other's results are images. */
const UNHEADED_TOOLS = ['attempt_completion', 'browser_action'];

const toolAnswered = ({ text }: JsonObject): string | undefined => RESULT_HEADING.exec(asString(text))?.[1];

const toolsAnswered = ({ role, content }: JsonObject): string[] =>
  role === 'user' ? asObjects(content).flatMap((block) => toolAnswered(block) ?? []) : [];

export const hasXmlResult = (message: JsonObject): boolean => toolsAnswered(message).length > 0;

/** Splits text into text blocks and calls. A call is an XML element named after a tool, and is kept as written. */
function splitCalls(text: string, tools: ReadonlySet<string>): JsonObject[] {
  const blocks: JsonObject[] = [];
  let passed = 0;
  for (const { 1: name, index: start } of text.matchAll(/<(\w+)>/g)) {
    if (start < passed || !tools.has(name)) continue;
    const close = text.indexOf(`</${name}>`, start);
    if (close < 0) break;
    blocks.push({ type: 'text', text: text.slice(passed, start) });
    passed = close + `</${name}>`.length;
    blocks.push({ type: 'tool_use', name, input: text.slice(start, passed) });
  }
  return [...blocks, { type: 'text', text: text.slice(passed) }];
}

/** Turns each heading that answers one of `calls`, and the blocks under it, into a result. */
function gatherResults(blocks: JsonObject[], calls: JsonObject[]): JsonObject[] {
  const gathered: JsonObject[] = [];
  let content: JsonObject[] | undefined;
  // Cline leaves out the heading of a result that holds an image.
  const isUnheaded = blocks.some(({ type }) => type === 'image') && !blocks.some(toolAnswered);
  for (const block of blocks) {
    const tool = isUnheaded && block === blocks[0] ? calls.at(0)?.name : toolAnswered(block);
    const at = tool ? calls.findIndex(({ name }) => name === tool || name === `use_${tool}`) : -1;
    if (at >= 0) {
      gathered.push({ type: 'tool_result', tool_use_id: calls.splice(at, 1)[0].id, content: (content = []) });
    } else if (HARNESS_NOTE.test(asString(block.text))) content = undefined;
    (content ?? gathered).push(block);
  }
  return gathered;
}

/** Rewrites XML calls and their results as the API's `tool_use` and `tool_result` blocks. */
export function withXmlTools(messages: readonly JsonObject[]): readonly JsonObject[] {
  if (!messages.some(hasXmlResult)) return messages;
  const tools = new Set([...UNHEADED_TOOLS, ...messages.flatMap(toolsAnswered)]);
  let calls: JsonObject[] = [];
  return messages.map((message, place) => {
    const { role, content, isSummary } = message;
    const blocks = blocksOf(content);
    if (isSummary) return message;
    if (role !== 'assistant') return { ...message, content: gatherResults(blocks, calls) };
    const split = blocks
      .flatMap<JsonObject>((block) =>
        block.type === 'text' ? splitCalls(asString(block.text), tools) : block,
      )
      .map((block, at) => (block.type === 'tool_use' ? { id: `xml_${place}_${at}`, ...block } : block));
    calls = split.filter(({ type }) => type === 'tool_use');
    return { ...message, content: split };
  });
}
