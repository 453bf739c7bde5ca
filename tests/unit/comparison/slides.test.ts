import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { presetById } from '@/lib/agent/presets';
import { caveatsOf, limitsOf, ON_REAL_SESSIONS } from '@/lib/analysis/comparison/caveats';
import { changeOf, claimOf, describeChange } from '@/lib/analysis/comparison/claim';
import { keyLinesOf } from '@/lib/analysis/comparison/key-lines';
import { sidesOf } from '@/lib/analysis/comparison/sides';
import { slidesOf } from '@/lib/analysis/comparison/slides';
import { storyOf } from '@/lib/analysis/comparison/story';
import { describeTreatment } from '@/components/present/wording';
import { newContents } from '../payload/contents';
import { runIncident } from '../scenarios/run-incident';
import { burying, filler, Recording, replayOf } from '../what-if/recording';
import { named, run } from './runs';

const incidentUnder = (policies: string[], seed = 1) =>
  Promise.all(policies.map((policy) => runIncident(seed, policy, { eventBytes: 800_000, budget: 200_000 })));

async function deckOf(sources) {
  const withContents = sources.map(({ session, contents }) => ({
    session,
    contents: contents ?? session.contents,
  }));
  const [sides, story] = [sidesOf(sources), await storyOf(withContents)];
  return { sides, story, kinds: slidesOf(sides, story).map(({ kind }) => kind) };
}

describe('the incident', () => {
  test.each([1, 2])(
    'with seed %i, finds the line that the grader needs, and who was shown it',
    async (seed) => {
      const runs = await incidentUnder(['claude-code', 'codex', 'spillway', 'none'], seed);
      const { story, kinds } = await deckOf(runs);
      expect(kinds).toEqual(['title', 'problem', 'pointer', 'answer', 'line', 'rivals', 'result']);

      const expected = Object.fromEntries(
        runs[2].session.stop.grade.checks.map((each) => [each.label, each.expected]),
      );
      expect(story.keyLines).toHaveLength(1);
      const [{ number, facts }] = story.keyLines;
      expect(facts).toEqual(expect.arrayContaining([expected.Reason, expected['Harmful value']]));
      expect(story.lead.text).toContain(`L${number} `);
      expect(story.exchange.answer).toBe(runs[2].answers[0]);
      expect(
        story.treatments.map(({ form, keyLinesShown, tokensRead }) => [form, keyLinesShown, tokensRead >= 0]),
      ).toEqual([
        ['preview', 0, true],
        ['preview', 0, false],
        ['pointer', 1, true],
        ['overflow', 0, false],
      ]);
      expect(runs.map((_, side) => describeTreatment(story, side).replace(/[\d.]+ kB/, 'log'))).toEqual([
        'Stored the log, and sent a piece without the line that matters. The agent had to look it up.',
        'Cut the log, and sent a piece without the line that matters. The rest was lost.',
        'Stored the log, and sent a note with the line that matters.',
        'Could not fit the log into a request.',
      ]);
    },
  );

  test('does not pass off another line as the one that matters, where the pointer lacks it', async () => {
    const { story, sides } = await deckOf(await incidentUnder(['claude-code', 'codex']));
    expect([story.keyLines.length, story.lead.side, story.lead.keyLinesShown]).toEqual([1, 0, 0]);
    expect(claimOf(sides)).toBe('Only “Claude Code (imitation)” answered correctly');
    expect(limitsOf(sides).join(' ')).toMatch(/not a language model.*The real product was not run.*a filter/);
  });

  test('has no story of a result that both policies treat alike', async () => {
    expect((await deckOf(await incidentUnder(['spillway', 'memory']))).story).toBeUndefined();
  });
});

test('a rare fact outweighs a common one, which alone marks no line, and is not found inside a longer one', async () => {
  const contents = newContents();
  const { content } = await contents.putText(`${'id 4471 ok\n'.repeat(500)}id 44712 late\nid 9001 late\n`);
  const found = async (...facts: string[]) =>
    (await keyLinesOf(content, facts, contents)).map(({ number }) => number);
  expect([
    await found('4471'),
    await found('late', '4471'),
    await found('late', '9001'),
    await found(),
  ]).toEqual([[], [501], [502], []]);
});

describe('a recorded session', () => {
  async function under(result: string, policy: string, settings = {}) {
    const recording = await Recording.start();
    await recording.exchange(result);
    for (let step = 0; step < 6; step++) await recording.exchange('Fine.');
    await recording.answer('Done.');
    return deckOf([recording, await replayOf(recording, presetById(policy), settings)]);
  }

  test('has no line to pick in a result of one line', async () => {
    expect((await under(filler(3000), 'live')).kinds).toContain('line');
    expect((await under(filler(3000).replaceAll('\n', ' '), 'live')).kinds).not.toContain('line');
  });

  test('leaves out every slide about a result if none was large', async () => {
    const { kinds, sides } = await under('Short.', 'spillway');
    expect(kinds).toEqual(['title', 'moment', 'result']);
    expect(claimOf(sides)).toBe('None of these policies would surely have made this session cheaper');
  });

  test('claims the share that its costs show', async () => {
    const { sides } = await under(burying('build-7731-x9', 3000), 'live');
    const [original, whatIf] = sides;
    expect(changeOf(whatIf, sides)).toEqual(whatIf.cost.map((usd) => usd / original.cost[1] - 1));
    expect(claimOf(sides)).toMatch(
      /^Under the policy “Spillway live”, .* an estimated \d+%( to \d+%)? less$/,
    );
  });

  test('names no single policy where two estimates overlap', async () => {
    const { sides } = await under(burying('build-7731-x9', 3000), 'live');
    const [original, whatIf] = sides;
    const costing = (name: string, ...shares: number[]) => ({
      ...whatIf,
      session: Object.create(whatIf.session, {
        start: { value: { ...whatIf.session.start, policy: { name } } },
      }),
      cost: shares.map((share) => share * original.cost[1]) as [number, number],
    });
    const claim = (...shares: number[]) =>
      claimOf([original, costing('A', 0.5, 0.5), costing('B', ...shares)]);
    expect(claim(0.4, 0.7)).toMatch(/^Under the policy “A” or “B”, .* 30% to 60% less$/);
    expect(claim(0.6, 0.7)).toMatch(/^Under the policy “A”, .* 50% less$/);
    expect(claim(0.4, 1.1)).toMatch(/^Under the policy “A”, .* 50% less$/);
  });

  test('gives no money for a what-if whose calls could not be made', async () => {
    const { sides } = await under(filler(3000), 'masking', { budget: 4000 });
    expect(changeOf(sides[1], sides)).toBeUndefined();
    expect(caveatsOf(sides).filter((caveat) => caveat.startsWith(sides[1].name))).toEqual([]);
    expect(claimOf(sides)).toBe('None of these policies would have let this session finish as it did');
  });
});

test.each([
  [160_000, 'correct', 'Both answered correctly, and “Rival” cost 50% less'],
  [82_000, 'correct', 'Both answered correctly, for about the same cost'],
  [20_000, 'correct', 'Both answered correctly, and “Ours” cost 75% less'],
  [20_000, 'wrong', 'Only “Rival” answered correctly'],
] as const)('the last slide goes whichever way the runs do: %i tokens, %s', (tokens, ending, claim) => {
  expect(claimOf(named({ Rival: run(80_000, 'correct'), Ours: run(tokens, ending) }))).toBe(claim);
});

test.each([
  [-0.15, -0.12, '12% to 15% less'],
  [-0.121, -0.12, '12% less'],
  [-0.03, 0.02, 'from 3% less to 2% more'],
  [0.001, 0.09, 'up to 9% more'],
  [-0.001, 0.002, 'about the same'],
])('a change from %d to %d is "%s"', (least, most, words) =>
  expect(describeChange([least, most])).toBe(words),
);

test('the figures for real sessions are the published ones', () => {
  const page = readFileSync('docs/performance.md', 'utf8');
  const cellsOf = (id: string) =>
    new RegExp(`^\\| \`${id}\` +\\| ([−+]\\d+%) +\\| (\\S+) to (\\S+)`, 'm').exec(page).slice(1);
  const inWords = (cell: string) => `${cell.slice(1)} ${cell.startsWith('+') ? 'more' : 'less'}`;
  const [median, least, most] = cellsOf('spillway').map(inWords);
  expect(ON_REAL_SESSIONS).toContain(`${median} (from ${least} to ${most})`);
  expect(ON_REAL_SESSIONS).toContain(`they would have cost ${inWords(cellsOf('live')[0])}.`);
});
