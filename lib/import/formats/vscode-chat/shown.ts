// A response as the chat panel showed it. This is all that there is of one that was cancelled, or came from another agent.

import { asId, asObject, asObjects, asString, type JsonObject } from '../../../wire/fields';
import { readParts } from '../../../wire/parts';
import type { ThreadBuilder } from '../../thread-builder';

/** A string, or Markdown in a wrapper. */
const wordsOf = (value: unknown): string => asString(asObject(value).value ?? value);

function textIn({ kind, value, content, name, inlineReference }: JsonObject): string {
  if (kind === undefined) return asString(value);
  if (kind === 'markdownContent') return wordsOf(content);
  const target = asObject(inlineReference);
  return kind === 'inlineReference'
    ? asString(name ?? target.name ?? asObject(target.uri ?? target).path)
    : '';
}

function addUse(thread: ThreadBuilder, part: JsonObject): void {
  const [data, details] = [asObject(part.toolSpecificData), asObject(part.resultDetails)];
  const command = asObject(data.commandLine).original ?? data.command;
  const input = details.input ?? data.rawInput ?? (command ? { command } : wordsOf(part.invocationMessage));
  const texts = asObjects(details.output).flatMap(({ isText, value }) => (isText ? [value] : []));
  const output =
    asObject(data.terminalCommandOutput).text ?? (texts.length > 0 ? texts : wordsOf(part.pastTenseMessage));
  const failed = details.isError === true || !!asObject(data.terminalCommandState).exitCode;
  thread.call(asId(part.toolCallId), asString(part.toolId), input);
  thread.result(asId(part.toolCallId), readParts(output), { failed });
}

/** Nothing marks where a model call starts, so each call of a tool is taken to end one. */
export function addShownParts(thread: ThreadBuilder, parts: readonly JsonObject[]): void {
  let [text, reasoning] = ['', ''];
  function respond(use?: JsonObject): void {
    // An edit is shown inside an empty code fence.
    const words = text.replace(/\n`{3,}\n\s*`{3,}\n/g, '').trim();
    if (use || words || reasoning) thread.response();
    thread.reasoning(reasoning);
    thread.assistant(words);
    if (use) addUse(thread, use);
    [text, reasoning] = ['', ''];
  }
  for (const part of parts) {
    if (part.kind === 'toolInvocationSerialized') respond(part);
    else if (part.kind === 'thinking') reasoning += [part.value].flat().map(asString).join('');
    else text += textIn(part);
  }
  respond();
}
