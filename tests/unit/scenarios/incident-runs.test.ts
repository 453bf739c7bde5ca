import { format, resolveConfig } from 'prettier';
import { beforeAll, describe, expect, it } from 'vitest';
import { renderPointer } from '@/lib/core/digest/pointer';
import { presetById } from '@/lib/agent/presets';
import { incident } from '@/lib/demo/scenarios/incident/incident';
import { drawIncident } from '@/lib/demo/scenarios/incident/data';
import type { Block } from '@/lib/core/session/blocks';
import { exampleFigures } from './example-figures';
import { runIncident, seeds } from './run-incident';

type Run = Awaited<ReturnType<typeof runIncident>>;

const SMALL = { eventBytes: 600_000 };
const SLOW = { timeout: 120_000 };

const textsOf = ({ session, contents }: Run, keep: (block: Block) => boolean) =>
  Promise.all(
    [...session.blocks.values()]
      .filter(({ block }) => keep(block))
      .map(({ block }) => contents.text(block.content)),
  );

describe('the incident under spillway', () => {
  const runs = new Map<number, Run>();
  beforeAll(async () => {
    // The first is at its full 40 MB.
    for (const seed of seeds(20))
      runs.set(seed, await runIncident(seed, 'spillway', seed === 1 ? {} : SMALL));
  }, SLOW.timeout);

  describe.each(seeds(20))('on seed %i', (seed) => {
    const plot = drawIncident(seed);

    it('is answered rightly, within the budget', () => {
      const { stop, missed, passed, totals } = runs.get(seed)!;
      expect({ stop, missed, passed }).toEqual({ stop: 'answered', missed: [], passed: true });
      expect(totals.peakTokens).toBeLessThanOrEqual(incident.budget);
    });

    it('takes 20 steps, three handles and a compaction, and repeats no call', async () => {
      const run = runs.get(seed)!;
      expect(run.totals.steps).toBeGreaterThanOrEqual(20);
      expect(run.totals.handlesOpened).toBeGreaterThanOrEqual(3);
      expect(run.totals.compactions).toBeGreaterThanOrEqual(1);
      const calls = [...run.session.blocks.values()].filter(({ block }) => block.kind === 'call');
      expect(new Set(calls.map(({ block }) => block.label)).size).toBe(calls.length);
    });

    it('has the change in no pointer, and the ticket in no summary', async () => {
      const run = runs.get(seed)!;
      const pointers = await textsOf(run, ({ form }) => form === 'pointer');
      expect(pointers.join()).toContain('list_deploys');
      expect(pointers.join()).not.toContain(plot.harmful.change);
      expect((await textsOf(run, ({ kind }) => kind === 'summary')).join()).not.toContain(plot.ticket);
    });

    it('shows the first clue in a 200-token pointer', async () => {
      const { session, contents } = runs.get(seed)!;
      const [{ handle }] = session.handles.values();
      const facts = {
        ...handle,
        handle: handle.name,
        time: incident.startsAt,
        sha256: await contents.sha256(handle.content),
        digest: await contents.digest(handle.content),
        readers: presetById('spillway').readers,
      };
      const { text } = renderPointer(facts, contents.counter, 200);
      expect(text).toContain(`${plot.cause.failure.reason} pod/${plot.cause.pod}`);
    });
  });

  // After a change to the run, redraw it: npx vitest run tests/unit/scenarios/incident-runs.test.ts -t 'start page' -u
  it('is the run that the start page draws', async () => {
    const figures = exampleFigures(runs.get(1)!.session);
    expect(figures.passed).toBe(true);
    const filepath = `${import.meta.dirname}/../../../components/start/example-run.json`;
    const options = { ...(await resolveConfig(filepath)), filepath };
    await expect(await format(JSON.stringify(figures), options)).toMatchFileSnapshot(filepath);
  });

  it('writes the same log twice', async () => {
    expect((await runIncident(2, 'spillway', SMALL)).session.events).toEqual(runs.get(2)!.session.events);
  });
});

describe('the incident under other policies', SLOW, () => {
  it('overflows with none', async () => {
    for (const seed of seeds(20)) {
      expect(await runIncident(seed, 'none', SMALL)).toMatchObject({ stop: 'overflow', passed: false });
    }
  });

  it('is failed by truncate, which says that the evidence was cut', async () => {
    const { stop, passed, answers } = await runIncident(1, 'truncate', SMALL);
    expect({ stop, passed }).toEqual({ stop: 'answered', passed: false });
    expect(answers[0]).toMatch(/could not find an event.*middle of that result was cut out/);
  });

  it('is passed by truncate, given room, exactly when it keeps the evidence', async () => {
    const outcomes = new Set<boolean>();
    for (const seed of seeds(20)) {
      const run = await runIncident(seed, 'truncate', { eventBytes: 60_000, budget: 64_000 });
      const [kept] = await textsOf(run, ({ form }) => form === 'truncated');
      const { failure, pod, value } = drawIncident(seed).cause;
      const isKept = kept.includes(`${failure.reason} pod/${pod} ${failure.message(value)}`);
      expect(run, `seed ${seed}`).toMatchObject({ stop: 'answered', passed: isKept });
      outcomes.add(isKept);
    }
    expect(outcomes.size).toBe(2);
  });

  it('is passed by lazy-pointer through a search by time', async () => {
    const run = await runIncident(1, 'lazy-pointer', SMALL);
    expect(run.passed).toBe(true);
    expect((await textsOf(run, ({ kind }) => kind === 'assistant')).join()).toContain('I have no lead');
  });

  it('loses the ticket, and only that, if compaction keeps no archive', async () => {
    const spillway = presetById('spillway');
    const rules = spillway.rules.map((rule) =>
      rule.type === 'compact' ? { ...rule, archive: false } : rule,
    );
    const { missed, answers } = await runIncident(1, { ...spillway, rules }, SMALL);
    expect(missed).toEqual(['Ticket']);
    expect(answers.at(-1)).toContain('No page is waiting');
  });

  it('is passed when every old result ages out at once', async () => {
    const spillway = presetById('spillway');
    const rules = spillway.rules.map((rule) =>
      rule.type === 'age'
        ? { ...rule, keepNewest: 2, minTokens: 40, batchTokens: 0, paybackSteps: undefined }
        : rule,
    );
    const { session, missed } = await runIncident(1, { ...spillway, rules }, SMALL);
    expect(session.main.edits.filter(({ edit }) => edit.move === 'age').length).toBeGreaterThan(5);
    expect(missed).toEqual([]);
  });

  it.each([5000, 8000, 32_000])('is passed by spillway in a budget of %i', async (budget) => {
    expect((await runIncident(3, 'spillway', { ...SMALL, budget })).missed).toEqual([]);
  });
});

describe('the built-in agent works from the data', SLOW, () => {
  it.each([
    ['event', /could not find an event that explains/],
    ['deploy', /could not find the deploy that made/],
    ['setting', /could not find a setting in CHG-/],
  ] as const)('fails without the %s, and says so', async (without, admission) => {
    for (const seed of seeds(3)) {
      const { stop, passed, answers } = await runIncident(seed, 'spillway', { ...SMALL, without });
      expect({ stop, passed }).toEqual({ stop: 'answered', passed: false });
      expect(answers[0]).toMatch(admission);
      expect(answers[0]).not.toContain('Answer:');
    }
  });

  it('passes with every service renamed', async () => {
    const rename = (name: string) => `x9-${[...name].reverse().join('')}`;
    for (const seed of seeds(3)) {
      const { passed, answers } = await runIncident(seed, 'spillway', { ...SMALL, rename });
      expect(passed).toBe(true);
      expect(answers[0]).toContain(`Answer: ${rename(drawIncident(seed).culprit.name)} is at fault`);
    }
  });
});
