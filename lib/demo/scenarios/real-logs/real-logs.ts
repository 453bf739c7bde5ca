// Tasks on what real tools printed. scripts/record-logs.sh made the recordings.
import { GREEN_JOB_CARD, RED_JOB_CARD, type Scenario, type ScenarioCard } from '../catalogue';
import { LOGS_START_AT, logTask, type Need } from './log-task';
import cargoOverflow from './recordings/cargo-overflow.json' with { type: 'json' };
import goVet from './recordings/go-vet.json' with { type: 'json' };
import gzipLink from './recordings/gzip-link.json' with { type: 'json' };
import makeCircular from './recordings/make-circular.json' with { type: 'json' };
import makeLink from './recordings/make-link.json' with { type: 'json' };
import nodeAssert from './recordings/node-assert.json' with { type: 'json' };
import patchFuzz from './recordings/patch-fuzz.json' with { type: 'json' };
import pytestKey from './recordings/pytest-key.json' with { type: 'json' };
import tarSocket from './recordings/tar-socket.json' with { type: 'json' };

type Recording = [lines: string[], ...needs: Need[]];

/** Seed 1 takes the first recording, and the seeds go round. */
function scenarioOf(card: ScenarioCard, question: string, recordings: Recording[]): Scenario {
  return {
    ...card,
    startsAt: LOGS_START_AT,
    createTask(seed) {
      const [lines, ...needs] = recordings.at((seed % recordings.length) - 1)!;
      const wrong = recordings.flatMap(([other, ...faults]) => (other === lines ? [] : faults.flat()));
      return logTask(card.title, question, { text: lines.join('\n'), needs }, wrong);
    },
  };
}

export const redJob = scenarioOf(RED_JOB_CARD, 'The job failed. What went wrong?', [
  [
    makeLink,
    [
      "undefined reference to `round_cents'",
      [/round_cents/, /undefined|unresolved|missing|(not|nt|never) (be )?(defined|f(ou|i)nd|resolve)/],
    ],
  ],
  [
    pytestKey,
    ['test_invoice_export'],
    ["KeyError: 'CHF'", [/\bchf\b/, /\bkey ?(error)?\b|\bno rate\b|missing/]],
  ],
  [
    nodeAssert,
    ['courier: split', [/courier\W+split|split\b.{0,20}\bcourier/]],
    ['0.30000000000000004', [/floating.point/]],
  ],
  [cargoOverflow, ['ledger_merge_when_empty'], ['attempt to subtract with overflow', [/overflow|underflow/]]],
  [
    goVet,
    [
      'format %d has arg "12" of wrong type string',
      [/%d/, /\bstring\b/],
      [/\blogf\b/, /\bformat/, /(wrong|incorrect|mismatched) type|type mismatch/],
    ],
  ],
]);

export const greenJob = scenarioOf(
  GREEN_JOB_CARD,
  'The job was reported as a success, but something in its result is not right. What went wrong?',
  [
    [
      makeCircular,
      [
        'Circular site/invoice_merge.html <- site/invoice_list.html',
        [/circular|cycl(e|ic)/, /invoice_merge/, /invoice_list/],
      ],
    ],
    [tarSocket, ['merge-2026-02.csv: socket ignored', [/merge-2026-02\.csv/, /\bsocket\b/]]],
    [
      gzipLink,
      ['courier_parse.2.log has 1 other link', [/courier_parse\.2\.log/, /\b(hard.?)?link(s|ed)?\b/]],
    ],
    [patchFuzz, ['Hunk #1 succeeded at 48 with fuzz 2', [/\bfuzz/, /\b48\b|fuzz( factor)?( of)? 2\b/]]],
  ],
);
