import fc from 'fast-check';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { ANOMALIES, type PlantedLog } from '../../support/planted-lines';
import { generateRecords, recordPlanter } from '../../support/planted-records';
import { hasSharedData, sharedData } from '../../support/shared-data';
import { pointerOf } from './digesting';

const KINDS = ['jsonl', 'table'] as const;
const seeds = (count: number) => fc.sample(fc.noBias(fc.nat()), count);

/** 1 if the pointer shows it, 0 if not, and nothing if nothing could be planted. */
const score = (planted: PlantedLog | undefined) =>
  planted ? [Number(pointerOf(planted.text).includes(planted.evidence))] : [];
const rateOf = (scores: number[]) => scores.reduce((sum, hit) => sum + hit) / scores.length;

// `npm run bench -- digest` measures these rates on many more cases.
describe.each(KINDS)('one anomaly planted in %s', (kind) => {
  it('shows at least 99% of the time in generated payloads', { timeout: 120_000 }, () => {
    const scores = seeds(34).flatMap((seed) => {
      const plant = recordPlanter(generateRecords(kind, seed), kind);
      return ANOMALIES.flatMap((anomaly) => score(plant(anomaly, seed)));
    });
    expect(scores).toHaveLength(102);
    expect(rateOf(scores)).toBeGreaterThanOrEqual(0.99);
  });

  it.skipIf(!hasSharedData)('shows at least 95% of the time in real payloads', { timeout: 120_000 }, () => {
    const scores = readdirSync(sharedData('payloads', kind)).flatMap((name) => {
      const plant = recordPlanter(readFileSync(sharedData('payloads', kind, name), 'utf8'), kind);
      return seeds(12).flatMap((seed) => ANOMALIES.flatMap((anomaly) => score(plant(anomaly, seed))));
    });
    expect(scores.length).toBeGreaterThan(60);
    expect(rateOf(scores)).toBeGreaterThanOrEqual(0.95);
  });
});
