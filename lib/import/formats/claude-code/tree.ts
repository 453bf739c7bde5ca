// Claude Code's lines form a tree. Only some of its forks are branches that the user left behind.

import { asObject, asString, type JsonObject } from '../../../wire/fields';
import { blocksOf } from '../../../wire/parts';

export interface Branches {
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

/** One thread's lines. */
export class Tree {
  last?: JsonObject;
  lastMessage?: JsonObject;
  private readonly parents = new Map<JsonObject, JsonObject | undefined>();
  private unsorted: JsonObject[] = [];
  /** From the root to the last message, and how many of its lines each response has. */
  private readonly path: JsonObject[] = [];
  private readonly depths = new Map<JsonObject, number>();
  private readonly responses = new Map<unknown, number>();
  private readonly left = new Set<JsonObject>();
  private readonly leftResponses = new Set<unknown>();

  add(line: JsonObject, parent: JsonObject | undefined): void {
    this.parents.set(line, parent);
    this.unsorted.push((this.last = line));
    if (isMessageLine(line)) this.lastMessage = line;
  }

  /**
   * Sorts the lines that were added since the last call. Undefined if a branch was abandoned or taken up since then.
   *
   * Parallel calls, their results and hooks' notes branch off the path to the last message, yet the model saw them. So
   * a branch counts as abandoned only if it starts with a prompt, or with a response that is not on that path.
   */
  sort(): Branches | undefined {
    const lines = this.unsorted.splice(0);
    const isFirst = lines.length === this.parents.size;
    const { gained, lost } = this.movePath();
    const startsBranch = (line: JsonObject): boolean =>
      isPrompt(line) || (line.type === 'assistant' && !this.responses.get(responseIdOf(line)));
    if (lost.some(startsBranch) || gained.some((line) => this.leftResponses.has(responseIdOf(line))))
      return undefined;

    const branches: Branches = { current: [], left: [] };
    for (const line of lines) {
      const isLeft = !this.depths.has(line) && (startsBranch(line) || this.left.has(this.parents.get(line)!));
      branches[isLeft ? 'left' : 'current'].push(line);
      if (!isLeft) continue;
      this.left.add(line);
      this.leftResponses.add(responseIdOf(line));
    }
    return isFirst || branches.left.length === 0 ? branches : undefined;
  }

  private movePath(): { gained: JsonObject[]; lost: JsonObject[] } {
    const { path, depths, responses } = this;
    const count = (line: JsonObject, change: number): unknown =>
      responses.set(responseIdOf(line), (responses.get(responseIdOf(line)) ?? 0) + change);
    const gained: JsonObject[] = [];
    let fork = this.lastMessage;
    for (; fork && !depths.has(fork); fork = this.parents.get(fork)) gained.push(fork);
    const lost = path.splice(fork ? depths.get(fork)! : 0);
    for (const line of lost) {
      depths.delete(line);
      count(line, -1);
    }
    for (const line of gained.reverse()) {
      depths.set(line, path.push(line));
      count(line, 1);
    }
    return { gained, lost };
  }
}

/** Sorts a file's lines into threads. */
export class Forest {
  /** Each agent's lines, by their ids. */
  private readonly seen = new Map<string, Map<unknown, { line: JsonObject; tree: Tree }>>();
  private readonly latest = new Map<string, Tree>();
  private hasLinks = true;

  /** Takes the next lines, and returns the trees that grew. Undefined if the earlier lines were sorted wrongly. */
  add(lines: readonly JsonObject[]): Set<Tree> | undefined {
    const { latest } = this;
    // A real response always has a parent. If one has none, a converter or scrubber dropped the links.
    if (this.hasLinks && lines.some(({ type, parentUuid }) => type === 'assistant' && parentUuid === null)) {
      if (latest.size > 0) return undefined;
      this.hasLinks = false;
    }
    const grown = new Set<Tree>();
    for (const line of lines) {
      const agent = agentOf(line);
      const seen = this.seen.get(agent) ?? this.seen.set(agent, new Map()).get(agent)!;
      // A resumed session can write its history out again.
      if (seen.has(line.uuid)) continue;
      const named = seen.get(line.parentUuid ?? line.logicalParentUuid);
      // A local command's parent is the session's first notice about such commands, which may be far back. Ignore it.
      const parent = named?.line.isMeta && isPrompt(line) ? undefined : named;
      const isRoot = this.hasLinks && line.parentUuid === null && isPrompt(line);
      let tree = named?.tree ?? latest.get(agent);
      const isNewRun = isRoot && (agent === 'unnamed' || line.sessionId !== tree?.last?.sessionId);
      if (!tree || isNewRun) tree = new Tree();

      // A parent can be missing, or come later, even in a sound file. Then the order in the file counts.
      tree.add(line, isRoot ? undefined : (parent?.line ?? tree.lastMessage));
      if (asString(line.uuid)) seen.set(line.uuid, { line, tree });
      latest.set(agent, tree);
      grown.add(tree);
    }
    return grown;
  }
}

/**
 * In Claude Code's files, a response's parent is the result before it. iFlow's files look the same, but there the
 * parent is the turn's prompt, so most of their responses would be read as abandoned branches.
 */
export function looksLikeIFlow(records: readonly JsonObject[]): boolean {
  const prompts = new Set<unknown>();
  let [followsResult, hasSign] = [false, false];
  for (const line of records) {
    if (!isMessageLine(line)) continue;
    if (followsResult && isModelLine(line)) {
      if (!prompts.has(line.parentUuid)) return false;
      hasSign = true;
    }
    if (isPrompt(line) && asString(line.uuid)) prompts.add(line.uuid);
    followsResult = contentOf(line).some(isResult);
  }
  return hasSign;
}
