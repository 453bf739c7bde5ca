// `spillway spend` beside ccusage, on generated sessions of Claude Code and Codex. The larger folder takes 3 GB of disk.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { formatBytes } from '../../lib/core/text/format';
import { ROOT } from '../../scripts/support/commands.js';
import { peakMegabytes, REPORT_PEAK } from '../support/peak-memory';
import { hasSharedData } from '../support/shared-data';
import { writeAgentHome } from '../support/spend/agent-home';
import {
  CCUSAGE_VERSION,
  environmentOf,
  inOurTerms,
  installCcusage,
  jsonFrom,
} from '../support/spend/ccusage';
import { writeSampleCopies } from '../support/spend/sample-copies';
import { checkTarget, median, printTable, timeInTurn } from './report';

const SESSIONS = 600;
const STEPS = 55;

const root = mkdtempSync(join(tmpdir(), 'spend-bench-'));
process.on('exit', () => rmSync(root, { recursive: true, force: true }));
const ccusage = installCcusage(join(root, 'ccusage'));

type Written = { sessions: number; bytes: number; inputTokens?: number };

const generated = (sessions: number) => (home: string) => ({
  ...writeAgentHome(home, sessions, { steps: STEPS }),
  sessions,
});

function homeOf(kind: string, write: (home: string) => Written) {
  const home = mkdtempSync(join(root, kind));
  const written = write(home);
  const theirInput = () => inOurTerms(jsonFrom(ccusage, home).totals).inputTokens;
  const inputTokens = written.inputTokens ?? theirInput();
  const peaks: number[] = [];
  function again() {
    const args = [REPORT_PEAK, join(ROOT, 'dist', 'spillway.js'), 'spend', '--json'];
    const { stdout, stderr } = spawnSync(process.execPath, args, {
      env: environmentOf(home),
      encoding: 'utf8',
      maxBuffer: 1e8,
    });
    assert.equal(JSON.parse(stdout).totals.inputTokens, inputTokens);
    return peakMegabytes(stderr);
  }
  function first() {
    rmSync(environmentOf(home).SPILLWAY_HOME, { recursive: true, force: true });
    peaks.push(again());
  }
  const theirs = () => assert.equal(theirInput(), inputTokens);
  return {
    size: `${written.sessions} ${kind} sessions, ${formatBytes(written.bytes)}`,
    peaks,
    tasks: { theirs, first, again },
  };
}

const small = homeOf('generated', generated(SESSIONS));
const smallMs = await timeInTurn(small.tasks, 5);
const large = homeOf('generated', generated(SESSIONS * 10));
const largeMs = await timeInTurn(large.tasks, 1);
// Real sessions have longer lines than the generated ones, which may change the ratios.
const real = hasSharedData && homeOf('real', (home) => writeSampleCopies(home, 22));
const realMs = real && (await timeInTurn(real.tasks, 3));

const seconds = (ms: number) => `${(ms / 1000).toFixed(2)} s`;
const row = ({ size, peaks }: typeof small, { theirs, first, again }: typeof smallMs) => [
  size,
  ...[theirs, first, again].map(seconds),
  `${Math.round(median(peaks))} MB`,
];
printTable('Spend', [
  ['Folder', `ccusage ${CCUSAGE_VERSION}`, 'First run', 'Second run', "First run's peak memory"],
  row(small, smallMs),
  row(large, largeMs),
  ...(real ? [row(real, realMs)] : []),
]);
checkTarget("first run, as a multiple of ccusage's time", smallMs.first / smallMs.theirs, { atMost: 5 });
checkTarget("second run, as a multiple of ccusage's time", smallMs.again / smallMs.theirs, { atMost: 1 });
checkTarget('growth in time at ten times the size', largeMs.first / smallMs.first, { atMost: 12 });
checkTarget('growth in memory at ten times the size', median(large.peaks) / median(small.peaks), {
  atMost: 2,
});
