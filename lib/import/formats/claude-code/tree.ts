// Claude Code's lines form a tree. Only some of its forks are branches that the user left behind.

import { lineage } from '../../branches';
import { asObject, asString, type JsonObject } from '../../../wire/fields';
import { blocksOf } from '../../../wire/parts';

interface Tree {
  lines: JsonObject[];
  parents: Map<JsonObject, JsonObject | undefined>;
  lastMessage?: JsonObject;
}

interface Branches {
  current: JsonObject[];
  /** The lines of abandoned branches. */
  left: JsonObject[];
}

export const isMessageLine = ({ type }: JsonObject): boolean => type === 'user' || type === 'assistant';

/** Claude Code writes its own errors as assistant lines. */
export const isModelLine = (line: JsonObject): boolean =>
  line.type === 'assistant' && asObject(line.message).model !== '<synthetic>';

export const contentOf = (line: JsonObject): JsonObject[] => blocksOf(asObject(line.message).content);

/** The lines of one response share this. */
export const responseIdOf = (line: JsonObject): unknown => asObject(line.message).id || line;

const isResult = ({ type }: JsonObject): boolean => type === 'tool_result';

export const isPrompt = (line: JsonObject): boolean =>
  line.type === 'user' && !line.isMeta && !line.isCompactSummary && !contentOf(line).some(isResult);

/** `parent_tool_use_id` is how `--output-format stream-json` marks a sub-agent. */
export const agentOf = (line: JsonObject): string =>
  line.isSidechain ? asString(line.agentId) || 'unnamed' : asString(line.parent_tool_use_id);

function buildTrees(lines: readonly JsonObject[]): Tree[] {
  const trees: Tree[] = [];
  const seen = new Map<string, { line: JsonObject; tree: Tree }>();
  const latest = new Map<string, Tree>();
  // A real response always has a parent. If one has none, a converter or scrubber dropped the links.
  const hasLinks = !lines.some(({ type, parentUuid }) => type === 'assistant' && parentUuid === null);

  for (const line of lines) {
    const agent = agentOf(line);
    const key = (uuid: unknown): string => `${agent}/${asString(uuid)}`;
    // A resumed session can write its history out again.
    if (seen.has(key(line.uuid))) continue;
    const named = seen.get(key(line.parentUuid ?? line.logicalParentUuid));
    // A local command's parent is the session's first notice about such commands, which may be far back. Ignore it.
    const parent = named?.line.isMeta && isPrompt(line) ? undefined : named;
    const isRoot = hasLinks && line.parentUuid === null && isPrompt(line);
    let tree = named?.tree ?? latest.get(agent);
    const isNewRun = isRoot && (agent === 'unnamed' || line.sessionId !== tree?.lines.at(-1)?.sessionId);
    if (!tree || isNewRun) trees.push((tree = { lines: [], parents: new Map() }));

    // A parent can be missing, or come later, even in a sound file. Then the order in the file counts.
    tree.parents.set(line, isRoot ? undefined : (parent?.line ?? tree.lastMessage));
    tree.lines.push(line);
    if (isMessageLine(line)) tree.lastMessage = line;
    if (asString(line.uuid)) seen.set(key(line.uuid), { line, tree });
    latest.set(agent, tree);
  }
  return trees;
}

/**
 * Parallel calls, their results and hooks' notes branch off the path to the last message, yet the model saw them. So a
 * branch counts as abandoned only if it starts with a prompt, or with a response that is not on that path.
 */
function branchesOf({ lines, parents, lastMessage }: Tree): Branches {
  const path = lineage(lastMessage, parents);
  const responses = new Set([...path].map(responseIdOf));
  const kept = new Set<JsonObject>();
  for (const line of lines) {
    const parent = parents.get(line);
    const startsBranch = isPrompt(line) || (line.type === 'assistant' && !responses.has(responseIdOf(line)));
    if (path.has(line) || (!startsBranch && (!parent || kept.has(parent)))) kept.add(line);
  }
  return { current: [...kept], left: lines.filter((line) => !kept.has(line)) };
}

/**
 * In Claude Code's files, a response's parent is the result before it. iFlow's files look the same, but there the
 * parent is the turn's prompt, so most of their responses would be read as abandoned branches.
 */
export function looksLikeIFlow(records: readonly JsonObject[]): boolean {
  const lines = records.filter(isMessageLine);
  const prompts = new Set(lines.filter(isPrompt).flatMap(({ uuid }) => asString(uuid) || []));
  const afterResults = lines.filter(
    (line, place) => isModelLine(line) && place > 0 && contentOf(lines[place - 1]).some(isResult),
  );
  return afterResults.length > 0 && afterResults.every(({ parentUuid }) => prompts.has(asString(parentUuid)));
}

/** The lines of each thread in a file, in order. */
export const threadsOf = (lines: readonly JsonObject[]): Branches[] => buildTrees(lines).map(branchesOf);
