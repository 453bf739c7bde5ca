import { expect, it } from 'vitest';
import { builtInModel } from '@/lib/demo/built-in-agent/built-in-model';
import { presetById } from '@/lib/agent/presets';
import { SCENARIO_CARDS } from '@/lib/demo/scenarios/catalogue';
import { runScenario } from '@/lib/demo/scenarios/run-scenario';
import { totalsOf } from '@/lib/core/session/totals';
import { newContents } from '../payload/contents';

// The incident's runs have a file of their own.
it.each(SCENARIO_CARDS.filter(({ id }) => id !== 'incident'))(
  "$id: its card's second policy passes, and its first fails or costs half as much again",
  async ({ id, contrast, bothPass = false }) => {
    const [worse, better] = await Promise.all(
      contrast.map((policy) =>
        runScenario({
          scenario: id,
          seed: 1,
          policy: presetById(policy),
          model: builtInModel,
          contents: newContents(),
        }),
      ),
    );
    expect(better.stop).toMatchObject({ reason: 'answered', grade: { passed: true } });
    expect(worse.stop.reason).not.toBe('error');
    expect(worse.stop.grade.passed).toBe(bothPass);
    if (bothPass) expect(totalsOf(worse).costUsd).toBeGreaterThan(1.5 * totalsOf(better).costUsd);
  },
);
