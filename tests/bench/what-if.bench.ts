// To see the savings on any folder of transcripts: npx tsx tests/bench/what-if.bench.ts FOLDER

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { prepareWhatIf, type WhatIfBase } from '@/lib/analysis/what-if/base';
import { withBlindPointers } from '@/lib/analysis/what-if/controls';
import { costCurve, quickWhatIf } from '@/lib/analysis/what-if/what-if';
import { withArrivalThreshold } from '@/lib/core/policy/arrival-threshold';
import { presetById, PRESETS } from '@/lib/agent/presets';
import { usableRules } from '@/lib/core/policy/live-rules';
import { methodOf } from '@/lib/core/session/totals';
import { hasSharedData, sharedData } from '../support/shared-data';
import { fileAt, fileOf, open } from '../unit/import/open';
import {
  cacheModelError,
  LONG_SAMPLES,
  offloading,
  outcomeOf,
  pointerTrial,
  prepareSample,
} from '../unit/what-if/samples';
import { bigTranscript } from './big-transcript';
import { checkTarget, median, printTable, timeInTurn } from './report';

const spillway = presetById('spillway');
const live = presetById('live');
const TRIALS = {
  '`spillway`': spillway,
  '`spillway`, with blind pointers': withBlindPointers(spillway),
  '`spillway`, the part that `wrap` can apply': usableRules(spillway, { bindsReasoning: false }).policy,
  '`spillway`, if old results cannot be edited': usableRules(spillway, { bindsReasoning: true }).policy,
  '`live`': live,
  '`live`, with blind pointers': withBlindPointers(live),
  '`live`, at 15,000 tokens': withArrivalThreshold(live, 15_000),
  'Offload over 3,000 tokens, with a digest': offloading(3000),
  'The same, with blind pointers': offloading(3000, 'bare'),
  'Hide every result over 30 tokens': offloading(30, 'bare'),
};
const CURVE = [250, 500, 1000, 2000, 4000, 8000, 16_000];
/** None is a point of the curve, so no replay is one that was made before. */
const SLIDER = [12_000, 6000, 5000, 3500, 3000, 2500, 1500, 1200, 700, 300];

function signed(share: number) {
  const percent = Math.round(share * 100);
  return `${percent < 0 ? '−' : percent > 0 ? '+' : ''}${Math.abs(percent)}%`;
}
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** The engine's share of a slider move, after the curve. what-if-redraw times the whole of it, in a browser. */
async function timeSlider(name: string, prepare: () => Promise<WhatIfBase>) {
  let base: WhatIfBase;
  const once = await timeInTurn(
    {
      prepare: async () => (base = await prepare()),
      curve: () => costCurve(base, { policy: spillway }, CURVE),
    },
    1,
  );
  const replays = [];
  for (const tokens of SLIDER) {
    const replay = () => quickWhatIf(base, { policy: withArrivalThreshold(spillway, tokens) });
    replays.push((await timeInTurn({ replay }, 1)).replay);
  }
  printTable(`Moving the threshold on ${name}, ${base.session.main.steps.length} steps (ms)`, [
    ['Import and prepare', 'Curve', 'Median replay', 'Slowest'],
    [once.prepare, once.curve, median(replays), Math.max(...replays)].map(Math.round),
  ]);
  checkTarget('median milliseconds from a move to the figures', median(replays), { atMost: 200 });
}

async function printPolicies(title: string, policies: [string, typeof spillway][], bases: WhatIfBase[]) {
  const rows: (string | number)[][] = [
    ['Policy', 'Cautious', 'Range', 'Hopeful', 'Dearer on', 'Retrievals per 100 steps', 'Lost', 'Overflows'],
  ];
  for (const [name, policy] of policies) {
    const outcomes = [];
    for (const base of bases) outcomes.push(outcomeOf(await quickWhatIf(base, { policy })));
    const changes = outcomes.map(({ saving }) => -saving);
    rows.push([
      name,
      signed(median(changes)),
      `${signed(Math.min(...changes))} to ${signed(Math.max(...changes))}`,
      signed(-median(outcomes.map(({ hopefulSaving }) => hopefulSaving))),
      changes.filter((change) => change >= 0.01).length,
      Math.round(median(outcomes.map(({ retrievalsPer100 }) => retrievalsPer100))),
      sum(outcomes.map(({ lost }) => lost)),
      outcomes.filter(({ hasOverflowed }) => hasOverflowed).length,
    ]);
  }
  printTable(`${title}: the median change in cost on ${bases.length} transcripts`, rows);
}

async function checkPointers(bases: WhatIfBase[]) {
  const trials = [];
  for (const base of bases) trials.push(await pointerTrial(base));
  const gains = trials.map(({ digest, blind }) => digest.saving - blind.saving);
  checkTarget('median gain of a digest over a blind pointer', median(gains), { atLeast: 0.02 });
  const hidden = trials.map(({ allHidden }) => allHidden.hopefulSaving);
  checkTarget('largest saving from hiding everything', Math.max(...hidden), { atMost: 0 });
}

async function printFolder(folder: string) {
  const bases = [];
  for (const name of readdirSync(folder).filter((each) => /\.jsonl?$/.test(each))) {
    const { session, contents } = await open(await fileAt(join(folder, name)));
    bases.push(await prepareWhatIf(session, contents));
  }
  await printPolicies(folder, Object.entries(TRIALS), bases);
}

async function printSamples(samples: Map<string, WhatIfBase>) {
  const rows = [
    [
      'Sample',
      'Steps',
      'Cache model',
      'Cautious',
      'Hopeful',
      'Retrievals per 100 steps',
      'Lost',
      'Without compactions',
    ],
  ];
  const long = [];
  for (const [name, base] of samples) {
    const { session } = base;
    const result = await quickWhatIf(base, { policy: spillway });
    const outcome = outcomeOf(result);
    const alone = outcomeOf(await quickWhatIf(base, { policy: spillway, keepCompactions: false }));
    const isSplit = session.main.steps.some(({ usage }) => usage?.cacheRead !== undefined);
    const error = methodOf(session).basis === 'reported' && isSplit ? cacheModelError(session) : undefined;
    if (LONG_SAMPLES.includes(name)) long.push({ ...outcome, error });
    const change = ({ saving, hasOverflowed }) => (hasOverflowed ? 'overflows' : signed(-saving));
    rows.push([
      name.replace(/\.(jsonl?|traj)\b/g, ''),
      String(result.recorded.steps),
      error === undefined ? '' : signed(error),
      change(outcome),
      signed(-outcome.hopefulSaving),
      outcome.retrievalsPer100.toFixed(0),
      String(outcome.lost),
      result.recorded.compactions > 0 ? change(alone) : '',
    ]);
  }
  printTable('The cache model, and spillway, on every sample', rows);

  const all = (figure: string) => long.map((outcome) => outcome[figure]);
  checkTarget('largest error of the cache model', Math.max(...all('error').map(Math.abs)), { atMost: 0.15 });
  checkTarget('smallest cautious saving', Math.min(...all('saving')), { atLeast: 0 });
  checkTarget('strings lost', sum(all('lost')), { atMost: 0 });
}

if (process.argv[2]) {
  await printFolder(process.argv[2]);
  process.exit();
}

await timeSlider('a generated transcript', async () => {
  const { session, contents } = await open(fileOf('long.jsonl', bigTranscript(500, 3e6)));
  return prepareWhatIf(session, contents);
});

if (hasSharedData) {
  await timeSlider(LONG_SAMPLES.at(-1), () => prepareSample(LONG_SAMPLES.at(-1)));
  const files = readdirSync(sharedData('transcripts'), { recursive: true, encoding: 'utf8' });
  const names = new Set([...LONG_SAMPLES, ...files.filter((name) => name.includes('/')).sort()]);
  const samples = new Map<string, WhatIfBase>();
  for (const name of names) samples.set(name, await prepareSample(name));
  const long = LONG_SAMPLES.map((name) => samples.get(name));
  await printPolicies('Pointers and their controls', Object.entries(TRIALS), long);
  await printPolicies(
    'Every preset',
    PRESETS.map((policy) => [`\`${policy.id}\``, policy]),
    long,
  );
  await printSamples(samples);
  await checkPointers(long);
} else {
  console.log('The sample data is absent, so costs and savings are not measured.');
}
