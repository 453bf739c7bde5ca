import type { Random } from '../../../lib/core/text/random';
import type { Action, Step } from './work';

export const uuid = (random: Random) => [8, 4, 4, 4, 12].map((length) => random.hex(length)).join('-');

function toolUse({ kind, target }: Action) {
  if (kind === 'shell') return { name: 'Bash', input: { command: target, description: 'Run it' } };
  if (kind === 'mcp') return { name: 'mcp__tracker__search', input: { query: target } };
  return { name: kind === 'read' ? 'Read' : 'Edit', input: { file_path: target } };
}

/** Claude Code writes each result a second time, for its own screen. */
const shownResult = ({ kind, target, output }: Action) =>
  kind === 'read'
    ? { type: 'text', file: { filePath: target, content: output } }
    : { stdout: output, stderr: '', interrupted: false, isImage: false };

interface Options {
  sessionId: string;
  cwd: string;
  model: string;
  agentId?: string;
  parentUuid?: string;
}

/** One line for each block of a response, each with the whole response's usage. */
export function claudeLines(random: Random, steps: Step[], options: Options) {
  const { sessionId, cwd, model, agentId } = options;
  const lines: Record<string, unknown>[] = [];
  let parentUuid = options.parentUuid ?? null;
  function add(time: number, fields: object) {
    const shared = {
      isSidechain: !!agentId,
      userType: 'external',
      cwd,
      sessionId,
      version: '2.1.34',
      gitBranch: 'main',
    };
    const own = { uuid: uuid(random), timestamp: new Date(time).toISOString() };
    lines.push({ parentUuid, ...shared, agentId, ...fields, ...own });
    parentUuid = own.uuid;
  }
  const user = (content: unknown) => ({ type: 'user', message: { role: 'user', content } });

  for (const { prompt, summary, time, thought, text, actions, usage } of steps) {
    if (summary) {
      const boundary = { type: 'system', subtype: 'compact_boundary', compactMetadata: { trigger: 'auto' } };
      add(time - 900, { ...boundary, parentUuid: null, logicalParentUuid: parentUuid });
      add(time - 800, { ...user(summary), isCompactSummary: true });
    }
    if (prompt) add(time - 500, user(prompt));
    // Thousands of sessions draw from one cycle of 2³² numbers, so chance alone would repeat some ids.
    const unique = `${time.toString(36)}${sessionId.slice(0, 4)}`;
    const [id, requestId] = [`msg_01${unique}${random.hex(10)}`, `req_011${unique}${random.hex(9)}`];
    const written = usage.input - usage.cached - 3;
    const reported = {
      input_tokens: 3,
      cache_creation_input_tokens: written,
      cache_read_input_tokens: usage.cached,
      cache_creation: { ephemeral_5m_input_tokens: written, ephemeral_1h_input_tokens: 0 },
      output_tokens: usage.output,
      service_tier: 'standard',
    };
    const calls = actions.map((each) => ({
      type: 'tool_use',
      id: `toolu_01${random.hex(22)}`,
      ...toolUse(each),
    }));
    const thinking = { type: 'thinking', thinking: thought, signature: random.hex(20).repeat(20) };
    for (const block of [thinking, { type: 'text', text }, ...calls]) {
      const message = { model, id, type: 'message', role: 'assistant', content: [block], stop_reason: null };
      add(time, { message: { ...message, usage: reported }, requestId, type: 'assistant' });
    }
    actions.forEach((each, at) => {
      const result = {
        tool_use_id: calls[at].id,
        type: 'tool_result',
        content: each.output,
        is_error: each.failed,
      };
      add(time + 700, { ...user([result]), toolUseResult: shownResult(each) });
    });
  }
  return lines;
}
