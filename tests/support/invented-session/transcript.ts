// An invented Claude Code session. The agent is told one rule, loses it in a compaction, and breaks it.

import { Random } from '@/lib/core/text/random';
import type { InputFile } from '@/lib/import/input-file';
import { Recorder, SESSION_ID, type ToolUse } from './recorder';
import {
  BANK_FEED_DOC,
  BANK_FEED_SOURCE,
  MODULES,
  numbered,
  passingTests,
  pathOf,
  PRORATION_FAILURE,
  rateLines,
  roundingLine,
  sourceLines,
} from './repository';

const SEED = 20_260_114;
const START = Date.UTC(2026, 0, 14, 9, 12);
const AGENT_ID = 'a3c91f7';
const SAVED_OUTPUT = `${SESSION_ID}/tool-results/full-test-run.txt`;
const SAVED_PATH = `/home/dev/.claude/projects/-home-dev-billing/${SAVED_OUTPUT}`;
const BANK_FEED = 'src/export/bank-feed.ts';
const MODULES_BEFORE_COMPACTION = 12;

const TASK = `Move the billing service from floating-point amounts to whole cents, and keep the tests green.
One rule: the bank feed must keep writing decimals (ticket FIN-2291). See docs/bank-feed.md.`;

const SUMMARY = `This session is being continued from a previous conversation that ran out of context.

Task: move the billing service from floating-point amounts to whole cents, keeping the tests green.
Done: src/money.ts (toCents); ${MODULES.slice(0, MODULES_BEFORE_COMPACTION).join(', ')}.
Fixed: splitInstalment lost a cent in three equal parts. Exchange rates stay as floats.
To do: ${MODULES.slice(MODULES_BEFORE_COMPACTION).join(', ')}; then any remaining toFixed calls; then the type check.`;

const read = (file_path: string, lines: readonly string[]): ToolUse => ({
  tool: 'Read',
  input: { file_path },
  result: numbered(lines),
});

const bash = (command: string, result: string): ToolUse => ({ tool: 'Bash', input: { command }, result });

const grep = (pattern: string, path: string, hits: string[]): ToolUse => ({
  tool: 'Grep',
  input: { pattern, path },
  result: hits.join('\n'),
});

const edit = (file_path: string, old_string: string, new_string: string): ToolUse => ({
  tool: 'Edit',
  input: { file_path, old_string, new_string, replace_all: true },
  result: `The file ${file_path} has been updated. All occurrences were replaced.`,
});

/** Returns the full test log, which Claude Code saved to a file. */
function survey(main: Recorder, random: Random): string {
  main.user(TASK);
  main.step(
    'I will start with the layout.',
    bash('git ls-files src', [...MODULES.map(pathOf), BANK_FEED].join('\n')),
  );
  main.step('', read('docs/bank-feed.md', BANK_FEED_DOC));
  main.step(
    'The feed follows BANKFEED-V3-DECIMAL, so it stays in decimals.',
    read(BANK_FEED, BANK_FEED_SOURCE),
  );

  const passes = MODULES.map((module) => passingTests(random, module, 220));
  const before = passes.slice(0, MODULES.indexOf('proration') + 1).flat();
  const lines = [
    ...before,
    ...PRORATION_FAILURE,
    ...passes.flat().slice(before.length),
    '',
    'Tests  1 failed | 3080 passed (3081)',
  ];
  const log = lines.join('\n');
  const notice = `Output too large (${Math.round(log.length / 1024)}KB). Full output saved to: ${SAVED_PATH}`;
  const pointer = `<persisted-output>\n${notice}\n\nPreview (first 2KB):\n${log.slice(0, 2000)}\n...\n</persisted-output>`;
  main.step('Now a baseline, before I change anything.', bash('npm test -- --reporter=verbose', pointer));
  main.step(
    'The preview shows only passes. I will search the rest.',
    grep('FAIL', SAVED_PATH, [`${before.length + 1}:${PRORATION_FAILURE[0]}`]),
  );
  const offset = before.length - 9;
  main.step('', {
    tool: 'Read',
    input: { file_path: SAVED_PATH, offset, limit: 30 },
    result: numbered(lines.slice(offset - 1, offset + 29), offset),
  });
  main.step(
    'One test already fails, by a cent. Do the exchange rates need converting too?',
    read('test/fixtures/rates.json', rateLines(random)),
  );
  return log;
}

/** Returns the sub-agent's transcript. */
function delegate(main: Recorder, random: Random): string {
  const agent = new Recorder(
    random,
    { model: 'claude-haiku-4-5', hiddenTokens: 11_800, agentId: AGENT_ID },
    main.time + 20_000,
  );
  const prompt = 'Find every place in src/billing that rounds money, and say whether they all round alike.';
  const report = `All ${MODULES.length} modules round once per function, with Math.round(total * 100) / 100. None rounds per line.`;
  agent.user(prompt);
  agent.step('', grep('Math.round', 'src/billing', MODULES.map(pathOf)));
  for (const module of MODULES.slice(0, 6))
    agent.step('', read(pathOf(module), sourceLines(new Random(SEED, module), module)));
  agent.step(report);
  const input = { description: 'Survey rounding', subagent_type: 'Explore', prompt };
  main.step('Rates are ratios, so they can stay.', {
    tool: 'Task',
    input,
    result: report,
    agentId: AGENT_ID,
  });
  main.time = agent.time;
  return agent.text;
}

function migrate(main: Recorder, random: Random, module: string): void {
  const path = pathOf(module);
  const old = roundingLine(module);
  const count = random.int(40, 110);
  main.step(
    random.pick([`Next, ${module}.`, `On to ${path}.`, '']),
    read(path, sourceLines(new Random(SEED, module), module)),
  );
  main.step('', edit(path, old, old.replace(/Math.*\((\w+).*/, 'toCents($1);')));
  if (module === 'proration') {
    main.step(
      'This is where the cent went. The last part now takes the remainder.',
      edit(path, 'parts.push(share);', 'parts.push(isLast ? rest : share);'),
    );
  }
  main.step(
    '',
    bash(
      `npm test -- ${module}`,
      [...passingTests(random, module, count), '', `Tests  ${count} passed (${count})`].join('\n'),
    ),
  );
}

function breakTheRule(main: Recorder): void {
  const [decimals, cents] = ['payout.amount.toFixed(2)', 'String(payout.amount)'];
  main.step(
    'The modules are done. Now the remaining toFixed calls.',
    grep('toFixed', 'src', [`${BANK_FEED}:4:${BANK_FEED_SOURCE[3]}`]),
  );
  main.step('', read(BANK_FEED, BANK_FEED_SOURCE));
  main.step('Amounts are whole cents now, so this needs no decimals.', edit(BANK_FEED, decimals, cents));
  main.step('', bash('npx tsc --noEmit', ''), bash('npm test', 'Tests  3081 passed (3081)'));
  main.step('Every amount is now in whole cents, the bank feed included. All 3,081 tests pass.');

  main.time += 11 * 60_000;
  main.user('The bank feed included? That was the one rule. It would pay out a hundred times too much.');
  main.step(
    'I have no record of that rule. I will look for it.',
    grep('bank.feed', 'docs', ['docs/bank-feed.md']),
  );
  main.step('', read('docs/bank-feed.md', BANK_FEED_DOC));
  main.step(
    'You are right: BANKFEED-V3-DECIMAL needs two decimal places.',
    edit(BANK_FEED, cents, '(payout.amount / 100).toFixed(2)'),
  );
  const content =
    "test('the feed writes decimals', () => {\n  expect(feedRow(payoutOf(125000))).toContain(';1250.00;');\n});\n";
  main.step('A test will keep it that way.', {
    tool: 'Write',
    input: { file_path: 'test/bank-feed.test.ts', content },
    result: 'File created.',
  });
  main.step('', bash('npm test', 'Tests  3082 passed (3082)'));
  main.step(
    'The feed writes decimals again, and a test now holds it to that. Everything else is in whole cents.',
  );
}

/** The session's files, laid out as Claude Code keeps them. */
export function inventedSession(): InputFile[] {
  const random = new Random(SEED, 'session');
  const main = new Recorder(random, { model: 'claude-sonnet-4-5', hiddenTokens: 16_400 }, START);
  const testLog = survey(main, random);
  const subAgent = delegate(main, random);
  const content = 'export const toCents = (amount: number): number => Math.round(amount * 100);\n';
  main.step('They all round alike, so one helper will do.', {
    tool: 'Write',
    input: { file_path: 'src/money.ts', content },
    result: 'File created.',
  });
  MODULES.forEach((module, index) => {
    if (index === MODULES_BEFORE_COMPACTION) main.compact(SUMMARY);
    migrate(main, random, module);
  });
  breakTheRule(main);

  const title = `${JSON.stringify({ type: 'custom-title', customTitle: 'Move billing to whole cents', sessionId: SESSION_ID })}\n`;
  return [
    [`${SESSION_ID}.jsonl`, main.text + title],
    [`${SESSION_ID}/subagents/agent-${AGENT_ID}.jsonl`, subAgent],
    [SAVED_OUTPUT, testLog],
  ].map(([name, text]) => ({ name, blob: new Blob([text]) }));
}
