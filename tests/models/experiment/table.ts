import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatInteger } from '@/lib/core/text/format';
import { ARMS } from './arms';
import { parseTaskName, taskNamed } from './tasks';

/** A count, with Wilson's 95% interval for its share. */
function shareOf(count: number, runs: number) {
  const z = 1.96;
  const spread = z * Math.sqrt((count * (runs - count)) / runs + z ** 2 / 4);
  const [low, high] = [-spread, spread].map((side) =>
    Math.round((100 * (count + z ** 2 / 2 + side)) / (runs + z ** 2)),
  );
  return `${count} of ${runs} (${low}–${high}%)`;
}

/** A log can need two facts, such as a test's name and its error. An answer that has one of them is partly right. */
function graded(run) {
  const { passed, checks } = taskNamed(run.task).grade!([run.answer]);
  const facts = checks.filter(({ label }) => label !== 'A short answer');
  return { ...run, passed, partly: !passed && facts.some((check) => check.passed) };
}

/** The saved runs, as Markdown. A task counts only once it has run in every arm. */
export function tableOf(folder: string) {
  const runs = readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => graded(JSON.parse(readFileSync(join(folder, name), 'utf8'))));
  const groupOf = ({ model, route, task }) =>
    [model, route, parseTaskName(task).kind === 'lookup' ? 'Look up' : 'Diagnose'].join(' | ');
  const arms = Object.keys(ARMS);
  const whole = runs.filter(
    (run) =>
      runs.filter((other) => other.task === run.task && groupOf(other) === groupOf(run)).length ===
      arms.length,
  );
  const rows = [...new Set(whole.map(groupOf))].sort().flatMap((group) =>
    arms.map((arm) => {
      const cell = whole.filter((run) => groupOf(run) === group && run.arm === arm);
      const total = (field: string) => cell.reduce((sum, run) => sum + Number(run[field]), 0);
      const mean = (field: string) => formatInteger(Math.round(total(field) / cell.length));
      const opened = ARMS[arm].readers.length > 0 ? `${total('opened')} of ${cell.length}` : '–';
      return `| ${[group, ARMS[arm].name, shareOf(total('passed'), cell.length), total('partly'), opened, mean('inputTokens'), mean('outputTokens')].join(' | ')} |`;
    }),
  );
  return [
    '| Model | Route | Task | Shown | Passed | Partly right | Opened | Tokens in | Tokens out |',
    `${'| --- '.repeat(9)}|`,
    ...rows,
  ].join('\n');
}
