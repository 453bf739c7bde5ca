// Advice about what every request starts with. Each function is given the sessions of one agent.
import { formatCompact, formatList, formatPercent, formatUsd, plural } from '../../../core/text/format';
import { groupBy, sumOf } from '../../lists';
import type { SessionSpend } from '../spending';
import type { OverheadItem } from '../summary';
import { figuresOf, type Advice } from './advice';
import { fix, type Agent } from './agents';

/** Claude Code and Codex each send about this much with nothing installed. */
export const BARE_TOKENS = 12_000;
/** Assumed, since a transcript cannot show which instructions were needed. */
const REMOVABLE_SHARE = 0.5;
const PARTS_NAMED = 4;
/** In fewer requests, a tool that was never called may only not have had its turn. */
const REQUESTS_TO_JUDGE_A_TOOL = 100;
/** Claude Code needs these, however seldom they are called. */
const ESSENTIAL_TOOL =
  /^(?:Bash|PowerShell|Read|Edit|Write|Grep|Glob|ToolSearch|Skill|\w+PlanMode|\w+Placeholder|End\w+)$/;

const PART_NAMES: Record<OverheadItem['kind'], string> = {
  system: 'the system prompt',
  tools: 'tool definitions',
  mcp: 'the MCP server',
  instructions: 'instruction files',
  skills: 'the list of skills',
  notes: 'the agent’s standing notes',
  unseen: 'system text and tools that the transcript leaves out',
};

export const partName = ({ kind, name }: OverheadItem): string => PART_NAMES[kind] + (name ? ` ${name}` : '');

function partsSentence(sessions: readonly SessionSpend[], tokens: number): string {
  const items = sessions.flatMap(({ overhead }) => overhead.items);
  const parts = [...groupBy(items, partName)]
    .map(([name, own]) => ({ name, share: sumOf(own, (item) => item.tokens) / tokens }))
    .filter(({ share }) => share >= 0.02)
    .sort((a, b) => b.share - a.share)
    .slice(0, PARTS_NAMED);
  if (parts.length < 2) return parts.map(({ name }) => ` It is ${name}.`).join('');
  return ` Its largest parts are ${formatList(parts.map(({ name, share }) => `${name} (${formatPercent(share)})`))}.`;
}

export function fixedOverhead(all: readonly SessionSpend[], agent: Agent): Advice[] {
  const sessions = all.filter(({ overhead }) => overhead.tokens > overhead.count * BARE_TOKENS);
  if (sessions.length === 0) return [];
  const [count, tokens, costUsd] = (['count', 'tokens', 'costUsd'] as const).map((figure) =>
    sumOf(sessions, ({ overhead }) => overhead[figure]),
  );
  const share = tokens / sumOf(sessions, ({ inputTokens }) => inputTokens);
  const worst = sessions.reduce((most, each) =>
    each.overhead.costUsd > most.overhead.costUsd ? each : most,
  );
  const inWorst = ` (${formatPercent(worst.overhead.tokens / worst.inputTokens)} in the costliest)`;
  const savings = sessions.map((session) => {
    const { overhead } = session;
    const added = 1 - (overhead.count * BARE_TOKENS) / overhead.tokens;
    return { session, savingUsd: overhead.costUsd * added * REMOVABLE_SHARE, place: overhead.place };
  });
  return [
    {
      kind: 'fixed-overhead',
      message:
        `${agent.name} starts each request with about ${formatCompact(tokens / count)} tokens of fixed overhead. ` +
        `That is ${formatPercent(share)} of the input in ${plural(sessions.length, 'session')}` +
        `${sessions.length > 1 ? inWorst : ''}, and cost ${formatUsd(costUsd)}.` +
        partsSentence(sessions, tokens),
      ...agent.trim,
      assumes:
        `Each 1,000 tokens that you remove saves ${formatUsd((costUsd * count * 1000) / tokens)}. The saving assumes that ` +
        `you remove half of what is over ${formatCompact(BARE_TOKENS)} tokens, which is about what a coding agent sends with nothing installed.`,
      ...figuresOf(savings),
    },
  ];
}

/** Only Claude Code both records its own tools' definitions and has a setting that removes them. */
export function unusedTools(all: readonly SessionSpend[], agent: Agent): Advice[] {
  const sessions = all.filter(({ summary, overhead }) => summary.toolSizes && overhead.tokens > 0);
  const requests = sumOf(sessions, ({ overhead }) => overhead.count);
  if (agent.wrap !== 'claude' || requests < REQUESTS_TO_JUDGE_A_TOOL) return [];
  const called = new Set(all.flatMap(({ summary }) => summary.sources.map(({ tool }) => tool)));
  const unusedIn = ({ summary }: SessionSpend): [string, number][] =>
    summary.toolSizes!.filter(([tool]) => !called.has(tool) && !ESSENTIAL_TOOL.test(tool));
  const sizes = new Map(sessions.flatMap(unusedIn));
  if (sizes.size === 0) return [];
  const savings = sessions.map((session) => {
    const { summary, calls, overhead } = session;
    // A sub-agent is offered other tools.
    const steps = calls.filter(({ thread, call }) => thread === summary.threads[0].id && !call.kind).length;
    const share = (steps * sumOf(unusedIn(session), ([, size]) => size)) / overhead.tokens;
    return { session, savingUsd: overhead.costUsd * Math.min(1, share) };
  });
  const tokens = formatCompact(sumOf([...sizes.values()], (size) => size));
  return [
    {
      kind: 'fixed-overhead',
      message: `Each request defines ${plural(sizes.size, 'tool')} that ${agent.name} never called in ${plural(requests, 'request')}, in ${tokens} tokens.`,
      ...fix(
        [...sizes.keys()].map((tool) => JSON.stringify(tool)).join(', '),
        (code) =>
          `Add ${code} to \`permissions.deny\` in ~/.claude/settings.json, which leaves their definitions out.`,
      ),
      assumes: 'The saving is what their definitions cost. It assumes that you will not need these tools.',
      ...figuresOf(savings),
    },
  ];
}

export function unusedServers(sessions: readonly SessionSpend[], agent: Agent): Advice[] {
  const uses = sessions.flatMap((session) => session.mcpServers.map((server) => ({ session, ...server })));
  return [...groupBy(uses, ({ name }) => name)].flatMap(([name, own]): Advice[] => {
    // Spillway's readers are there for the day that a result is large.
    if (name === 'spillway' || own.some(({ calls }) => calls > 0)) return [];
    const { tools, tokens } = own.reduce((most, each) => (each.tokens > most.tokens ? each : most));
    return [
      {
        kind: 'unused-mcp-server',
        message:
          `${agent.name} loaded the MCP server \`${name}\` in ${plural(own.length, 'session')}, and never called it. ` +
          `With ${plural(tools, 'tool')}, it adds up to ${formatCompact(tokens)} tokens to each request.`,
        ...agent.switchOff(name),
        assumes: 'The saving is what its definitions cost. It assumes that you will not need this server.',
        ...figuresOf(own.map(({ session, costUsd }) => ({ session, savingUsd: costUsd }))),
      },
    ];
  });
}
