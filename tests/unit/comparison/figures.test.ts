import { describe, expect, test } from 'vitest';
import { caveatsOf } from '@/lib/analysis/comparison/caveats';
import { sidesOf, type CostRange } from '@/lib/analysis/comparison/sides';
import { verdictOf } from '@/lib/analysis/comparison/verdict';
import { presetById } from '@/lib/agent/presets';
import { totalsOf } from '@/lib/core/session/totals';
import { newContents } from '../payload/contents';
import { burying, Recording, replayOf } from '../what-if/recording';
import { named, run } from './runs';

describe('the sentence', () => {
  test.each([
    [
      'does not praise a cheaper run that failed',
      { None: run(900_000, 'overflow'), Cut: run(80_000, 'wrong'), Spillway: run(160_000, 'correct') },
      'Only “Spillway” answered correctly, for $0.60; “None” went over the context limit at step 1, and “Cut” answered wrongly.',
    ],
    [
      'says so when Spillway costs more',
      { Spillway: run(160_000, 'correct'), Cut: run(80_000, 'correct') },
      'Both answered correctly, and “Cut” cost less: $0.30, against $0.60 for “Spillway”.',
    ],
    [
      'says so when Spillway fails',
      { Spillway: run(160_000, 'wrong'), Cut: run(80_000, 'correct') },
      'Only “Cut” answered correctly, for $0.30; “Spillway” answered wrongly.',
    ],
    [
      'names no winner in a tie',
      { A: run(80_000, 'correct'), B: run(80_000, 'correct'), C: run(80_100, 'correct') },
      'All three answered correctly, for the same cost, $0.30.',
    ],
    [
      'names all that share the lowest cost',
      { A: run(160_000, 'correct'), B: run(80_000, 'correct'), C: run(80_000, 'correct') },
      'All three answered correctly, and “B” and “C” cost least: $0.30, against $0.60 for “A”.',
    ],
    [
      'ranks nothing when all fail',
      { A: run(80_000, 'wrong'), B: run(160_000, 'wrong'), C: run(80_000, 'step-limit') },
      'No session succeeded: “A” and “B” each answered wrongly, and “C” reached a limit.',
    ],
    [
      'does not count out a run that has not finished',
      { A: run(160_000, 'correct'), B: run(80_000, 'running') },
      '“A” answered correctly, for $0.60; “B” has not finished.',
    ],
    [
      'does not call an ungraded answer correct',
      { A: run(80_000, 'answered'), B: run(160_000, 'correct') },
      'Both reached the end, and “A” cost less: $0.30, against $0.60 for “B”.',
    ],
    [
      'does not rank counted tokens against reported ones',
      { A: run(80_000, 'correct'), B: run(160_000, 'correct', { isReported: true }) },
      'Both answered correctly, but costs are not ranked, as they mix counted and reported tokens.',
    ],
  ])('%s', (_, sessions, sentence) => expect(verdictOf(named(sessions))).toBe(sentence));

  test('does not rank different tasks, and names them by their titles', () => {
    const [one, other] = [run(80_000, 'correct'), run(160_000, 'correct')];
    other.start.title = 'Another';
    const sides = sidesOf([{ session: one }, { session: other }]);
    expect(sides.map(({ name }) => name)).toEqual(['Test', 'Another']);
    expect(verdictOf(sides)).toBe('Both answered correctly, but costs are not ranked, as the tasks differ.');
  });

  test('names no winner among estimates that overlap', () => {
    const costs: CostRange[] = [
      [0.5, 0.5],
      [0.2, 0.7],
    ];
    const sides = named({ A: run(1, 'answered'), B: run(1, 'answered') });
    expect(verdictOf(sides.map((side, index) => ({ ...side, cost: costs[index] })))).toBe(
      'Both reached the end, and the estimates overlap, so none is surely cheapest: $0.50 for “A” and $0.70 (at best $0.20) for “B”.',
    );
  });
});

describe('a transcript beside its what-ifs', () => {
  async function record(fact = 'build-7731-x9') {
    const recording = await Recording.start();
    await recording.exchange(burying(fact, 900), { usage: { input: 500, output: 10 } });
    await recording.exchange('Done.', { args: { id: fact }, usage: { input: 25_000, output: 10 } });
    return recording;
  }

  test('is measured as they are, and not by what the provider reported', async () => {
    const recording = await record();
    const same = await replayOf(recording, presetById('none'));
    const sides = sidesOf([recording, same]);
    expect(totalsOf(recording.session).basis).toBe('reported');
    expect(sides[0].totals).toEqual(sides[1].totals);
    expect(sides[0].steps.map(({ size }) => size)).toEqual(sides[1].steps.map(({ size }) => size));
    expect(verdictOf(sides)).toMatch(/^Both reached the end, for the same cost, an estimated \$/);
    expect(caveatsOf(sides).join(' ')).toMatch(
      /The original cost \$[\d.]+ by its provider’s figures\. Here it is \$[\d.]+, because it is estimated in the same way as the what-if/,
    );
  });

  test('is not mistaken for another of the same title', async () => {
    const other = await record('a-much-longer-name-than-before-7731');
    const sides = sidesOf([other, await replayOf(await record(), presetById('none'))]);
    expect(sides.map(({ totals }) => totals.basis)).toEqual(['reported', 'estimated']);
  });

  test.each([
    ['overflow', 'would fit up to step 1, where the original stopped'],
    ['wrong', 'would fit but only replays a wrong answer'],
  ] as const)('a what-if does not succeed where its original ended as %s', async (ending, fate) => {
    const session = run(20_000, ending);
    session.start.policy = presetById('none');
    const roomy = await replayOf({ session, contents: newContents() }, presetById('spillway'), {
      budget: 99_000,
    });
    const sentence = verdictOf(sidesOf([{ session }, roomy]));
    expect(sentence).toMatch(/^No session succeeded: /);
    expect(sentence).toContain(`“What if Spillway” ${fate}.`);
  });

  test('a what-if fails if it loses a string or overflows', async () => {
    const recording = await record();
    const cut = await replayOf(recording, presetById('truncate'));
    const tight = await replayOf(recording, presetById('none'), { budget: 4000 });
    const sides = sidesOf([recording, cut, tight]);
    expect(verdictOf(sides)).toMatch(
      /; “What if Truncate” would lose 1 detail that the agent used later, and “What if Keep everything” would go over the context limit at step 2\.$/,
    );
    expect(caveatsOf(sides)).toContain('The context limits differ.');
  });
});

test('sessions with one name are told apart', () => {
  const sides = sidesOf([{ session: run(1, 'correct') }, { session: run(1, 'wrong') }]);
  expect(sides.map(({ name }) => name)).toEqual(['Recorded (1)', 'Recorded (2)']);
});
