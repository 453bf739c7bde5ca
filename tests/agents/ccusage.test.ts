// `spillway spend` beside ccusage, on the same home folder.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { ROOT } from '@/scripts/support/commands.js';
import { hasSharedData, sharedData } from '../support/shared-data';
import { jsonl, writeAgentHome } from '../support/spend/agent-home';
import { inOurTerms, installCcusage, jsonFrom } from '../support/spend/ccusage';

const root = mkdtempSync(join(tmpdir(), 'ccusage-'));
afterAll(() => rmSync(root, { recursive: true }));
const ccusage = installCcusage(join(root, 'program'));
const spend = [join(ROOT, 'dist', 'spillway.js'), 'spend', '--json'];

const newHome = () => mkdtempSync(join(root, 'home-'));

function expectAgreement(home: string) {
  const [theirs, ours] = [jsonFrom(ccusage, home), jsonFrom(spend, home)];
  expect(ours.totals.inputTokens).toBeGreaterThan(0);
  expect(ours.rows.map(({ key }) => key)).toEqual(theirs.daily.map(({ period }) => period));
  [theirs.totals, ...theirs.daily].map(inOurTerms).forEach(({ costUsd, ...tokens }, at) => {
    const row = at === 0 ? ours.totals : ours.rows[at - 1];
    expect(row).toMatchObject(tokens);
    expect(Math.abs(row.costUsd / costUsd - 1)).toBeLessThan(0.01);
  });
}

/** The agents write JSON with no spaces, which some of the samples have. */
function homeWith(sample: string, { keepsSpaces = false } = {}) {
  const home = newHome();
  const folder = join(home, sample.includes('/codex') ? '.codex/sessions' : '.claude/projects/sample');
  mkdirSync(folder, { recursive: true });
  if (sample.endsWith('.tar')) execFileSync('tar', ['-xf', sharedData(sample), '-C', folder]);
  else
    cpSync(sharedData(sample), sample.endsWith('.jsonl') ? join(folder, 'sample.jsonl') : folder, {
      recursive: true,
    });
  for (const name of keepsSpaces ? [] : readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    if (!name.endsWith('.jsonl')) continue;
    const lines = readFileSync(join(folder, name), 'utf8').split('\n').filter(Boolean);
    writeFileSync(join(folder, name), jsonl(lines.map((line) => JSON.parse(line))));
  }
  return home;
}

it('agrees on each day of generated sessions, with sub-agents, resumes and abandoned branches', () => {
  const home = newHome();
  writeAgentHome(home, 60);
  expectAgreement(home);
});

describe.skipIf(!hasSharedData)('on the samples', () => {
  it.each([
    'transcripts/claude-code',
    'transcripts/claude-code/spotter-compacted.jsonl',
    'transcripts/codex',
    'reported/claude-advisor-doubles-window.jsonl',
    'reported/claude-fork-replay-counted.tar',
    'reported/claude-gateway-one-message-id.jsonl',
    'reported/codex-cache-writes-unpriced.jsonl',
    'reported/codex-fork-replay-counted.tar',
    'reported/codex-usage-record-doubles-steps.jsonl',
  ])('agrees on %s', (sample) => expectAgreement(homeWith(sample)));

  const inputsOf = (home: string) => ({
    ours: jsonFrom(spend, home).totals.inputTokens,
    theirs: inOurTerms(jsonFrom(ccusage, home).totals).inputTokens,
  });

  it('ccusage misses the call in which the server compacted a Codex thread', () => {
    const { ours, theirs } = inputsOf(homeWith('reported/codex-compaction-usage-lost.jsonl'));
    expect(ours - theirs).toBe(188_000);
  });

  it('ccusage misses a file whose JSON has spaces', () => {
    const home = homeWith('reported/claude-gateway-one-message-id.jsonl', { keepsSpaces: true });
    expect(inputsOf(home)).toEqual({ ours: 3000, theirs: 0 });
  });
});
