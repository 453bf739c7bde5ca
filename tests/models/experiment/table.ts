import { formatInteger } from '@/lib/core/text/format';
import { ARMS } from './arms';
import type { Result } from './results';
import { interval, pairedChance } from './statistics';
import { parseTaskName } from './tasks';

const ROUTES = { loop: 'Our loop', gateway: 'Gateway' };
const arms = Object.keys(ARMS);

/** The runs of each route and kind of task. A task counts only once it has run in every arm. */
function groupsOf(results: Result[]) {
  return Object.entries(ROUTES).flatMap(([route, name]) =>
    ['Diagnose', 'Look up'].flatMap((kind) => {
      const all = results.filter(
        (run) => run.route === route && (parseTaskName(run.task).kind === 'lookup') === (kind === 'Look up'),
      );
      const runs = all.filter(({ task }) => all.filter((run) => run.task === task).length === arms.length);
      return runs.length > 0 ? [{ heading: [name, kind], runs }] : [];
    }),
  );
}

function outcomeRow(runs: Result[], arm: string) {
  const own = runs.filter((run) => run.arm === arm);
  const total = (field: keyof Result) => own.reduce((sum, run) => sum + Number(run[field]), 0);
  const mean = (field: keyof Result) => formatInteger(Math.round(total(field) / own.length));
  return [
    ARMS[arm].name,
    `${total('passed')} of ${own.length} (${interval(total('passed'), own.length).join('–')}%)`,
    total('partly'),
    ARMS[arm].readers.length > 0 ? total('opened') : '–',
    mean('inputTokens'),
    mean('outputTokens'),
  ];
}

function pairedRow(runs: Result[], other: string) {
  const passedBy = (arm: string) =>
    runs.filter((run) => run.arm === arm && run.passed).map(({ task }) => task);
  const only = (arm: string, rival: string) =>
    passedBy(arm).filter((task) => !passedBy(rival).includes(task));
  const [won, lost] = [only('digest', other).length, only(other, 'digest').length];
  return [ARMS[other].name, won, lost, Number(pairedChance(won, lost).toPrecision(2))];
}

const markdown = (headings: string[], rows: unknown[][]) =>
  [headings, headings.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

/** One model's outcomes, and its digests against each other arm, task by task. */
export function tablesOf(results: Result[]) {
  const groups = groupsOf(results);
  const rows = (of: string[], row: typeof outcomeRow) =>
    groups.flatMap(({ heading, runs }) => of.map((arm) => [...heading, ...row(runs, arm)]));
  return [
    markdown(
      ['Route', 'Task', 'Shown', 'Passed', 'Partly right', 'Opened', 'Tokens in', 'Tokens out'],
      rows(arms, outcomeRow),
    ),
    markdown(
      ['Route', 'Task', 'Digest against', 'Only the digest passed', 'Only the other passed', 'p'],
      rows(arms.slice(1), pairedRow),
    ),
  ];
}
