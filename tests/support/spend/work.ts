// Made-up sessions of a coding agent, before they are written in any agent's format.
import { Random } from '../../../lib/core/text/random';

export interface Action {
  kind: 'shell' | 'read' | 'edit' | 'mcp';
  target: string;
  output: string;
  failed: boolean;
}

export interface Step {
  /** What the user typed before it. */
  prompt?: string;
  /** The summary that replaced the history before it. */
  summary?: string;
  time: number;
  thought: string;
  text: string;
  actions: Action[];
  usage: { input: number; cached: number; output: number };
}

const WORDS =
  'order cart price user session token cache request retry index parse render queue worker config report'.split(
    ' ',
  );
const COMMANDS = [
  'npm test',
  'git diff',
  'git status',
  'cd app && kubectl get pods -n shop',
  'gh api repos/acme/shop/pulls/7/comments',
  'rg -n "retry" src',
  'go build ./...',
];
const OVERHEAD_TOKENS = 16_000;
const COMPACT_AT_TOKENS = 150_000;
const CACHE_MS = 300_000;

/** Code and logs, with the quotes, tabs and line ends that JSON must escape, and a few wide characters. */
const TEXT = (() => {
  const random = new Random(1, 'text');
  const word = () => random.pick(WORDS);
  const lines = [
    () =>
      `\tconst ${word()}${random.int(1, 99)} = await ${word()}.${word()}("${word()}", { id: ${random.int(1, 9999)} });`,
    () => `// The ${word()} keeps its ${word()} until the ${word()} has a new ${word()}.`,
    () => `INFO ${word()}/${word()}.ts:${random.int(1, 400)} ${word()} took ${random.int(1, 900)} ms`,
    () => `    "${word()}_url": "https://example.com/${word()}/${random.hex(12)}",`,
  ];
  return Array.from({ length: 20_000 }, () => (random.chance(0.01) ? '✓ done' : random.pick(lines)())).join(
    '\n',
  );
})();

function text(random: Random, least: number, most: number): string {
  const start = random.int(0, TEXT.length - most);
  return TEXT.slice(start, start + random.int(least, most));
}

const tokensOf = (...texts: string[]) => Math.ceil(texts.join('').length / 3.4);

function action(random: Random): Action {
  const kind = random.pick([
    'shell',
    'shell',
    'shell',
    'shell',
    'read',
    'read',
    'read',
    'edit',
    'edit',
    'mcp',
  ] as const);
  const target =
    kind === 'shell' ? random.pick(COMMANDS) : `src/${random.pick(WORDS)}/${random.pick(WORDS)}.ts`;
  const most = kind === 'edit' ? 300 : random.chance(0.1) ? 25_000 : 3000;
  return { kind, target, output: text(random, 40, most), failed: kind === 'shell' && random.chance(0.08) };
}

export function work(random: Random, start: number, count: number): Step[] {
  const steps: Step[] = [];
  let [time, input, cached] = [start, OVERHEAD_TOKENS + random.int(0, 4000), 0];
  while (steps.length < count) {
    const isNewTurn = (steps.at(-1)?.actions.length ?? 0) === 0;
    const pause =
      isNewTurn && random.chance(0.3) ? random.int(1, 12) * CACHE_MS + 60_000 : random.int(2000, 30_000);
    const prompt = isNewTurn ? `Please look at this: ${text(random, 30, 400)}` : undefined;
    const summary = isNewTurn && input > COMPACT_AT_TOKENS ? text(random, 4000, 9000) : undefined;
    if (summary) [input, cached] = [OVERHEAD_TOKENS + tokensOf(summary), 12_000];
    if (pause > CACHE_MS) cached = 0;
    time += pause;
    input += tokensOf(prompt ?? '');

    const isAnswer = steps.length === count - 1 || random.chance(0.12);
    const actions = Array.from({ length: isAnswer ? 0 : random.chance(0.15) ? 2 : 1 }, () => action(random));
    const [thought, said] = [text(random, 50, 700), text(random, 30, isAnswer ? 1200 : 200)];
    const output = tokensOf(thought, said) + actions.length * 40;
    steps.push({ prompt, summary, time, thought, text: said, actions, usage: { input, cached, output } });
    cached = input - 3;
    input += output + tokensOf(...actions.map((each) => each.output));
  }
  return steps;
}
