import { expect, it } from 'vitest';
import { compare, compareHeldOut } from '@/lib/analysis/spend/proof/compare';
import { Random } from '@/lib/core/text/random';

/** Sessions of very different lengths, each with a skewed price and a failure rate of its own. */
function sessions(random: Random, count: number, factor = 1, summary = {}) {
  const skewed = () => Math.exp([1, 2, 3].reduce((sum) => sum + random.int(-1000, 1000) / 1000, 0) * 0.8);
  const events = (tries: number, chance: number) =>
    Array.from({ length: tries }).filter(() => random.chance(chance)).length;
  return Array.from({ length: count }, () => {
    const userTurns = Math.ceil(4 * skewed());
    return {
      summary,
      modelCalls: userTurns,
      userTurns,
      toolCalls: userTurns * 5,
      costUsd: userTurns * skewed() * factor,
      failedCalls: events(userTurns * 5, 0.05 * skewed()),
      loops: events(userTurns, 0.05),
      interruptions: 0,
    };
  }) as never[];
}

const proofOf = (first, second) =>
  compare({ label: 'Before', sessions: first }, { label: 'After', sessions: second });

it.each([
  [6, 6],
  [8, 40],
  [40, 40],
])('covers the true change about 95 times in 100, with %i sessions against %i', (first, second) => {
  const random = new Random(1, 'coverage');
  const proofs = Array.from({ length: 500 }, () =>
    proofOf(sessions(random, first), sessions(random, second, 0.7)),
  );
  const meanCost = (Math.sinh(0.8) / 0.8) ** 3;
  [-0.3 * meanCost, 0, 0].forEach((truth, at) => {
    const intervals = proofs.map(({ measures }) => measures[at].interval).filter(Boolean);
    const covered = intervals.filter(([low, high]) => low <= truth && truth <= high);
    expect(covered.length / intervals.length).toBeGreaterThan(0.925);
  });
});

it('finds a real saving, and says when there is too little to tell', () => {
  const random = new Random(1, 'saving');
  const { measures, conclusion } = proofOf(sessions(random, 60), sessions(random, 60, 0.4));
  expect(measures.map(({ verdict }) => verdict)).toEqual(['lower', 'unclear', 'unclear', 'too-little']);
  expect(conclusion).toMatch(/^A user turn cost \d+% less in “After”/);

  for (const count of [0, 4]) {
    const few = proofOf(sessions(random, count), sessions(random, 60, 0.1));
    expect(few.measures[0]).toMatchObject({ interval: null, verdict: 'too-little' });
    expect(few.conclusion).toContain('too little to tell');
  }
});

it('compares held-out sessions only with managed ones of the same agent', () => {
  const random = new Random(1, 'held out');
  const { sides } = compareHeldOut([
    ...sessions(random, 2, 1, { agent: 'codex', policy: 'none', heldOut: true }),
    ...sessions(random, 3, 1, { agent: 'codex', policy: 'live' }),
    ...sessions(random, 5, 1, { agent: 'codex', policy: '' }),
    ...sessions(random, 7, 1, { agent: 'opencode', policy: 'live' }),
  ]);
  expect(sides.map((side) => side.sessions)).toEqual([2, 3]);
});
