import { clusterEvents } from '@/lib/demo/scenarios/incident/events';
import { drawIncident } from '@/lib/demo/scenarios/incident/data';
import { concatBytes, fromUtf8 } from '@/lib/core/text/strings';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { generateServiceLog } from '../../support/generated-logs';
import { ANOMALIES, logPlanter, type PlantedLog } from '../../support/planted-lines';
import { hasSharedData, sharedData } from '../../support/shared-data';
import { times } from './digesting';
import { logPointer } from './log-digesting';

function shareShown(plantings: (PlantedLog | undefined)[]) {
  const planted = plantings.filter((planting) => planting !== undefined);
  expect(planted.length).toBeGreaterThan(plantings.length / 2);
  return planted.filter(({ text, evidence }) => logPointer(text).includes(evidence)).length / planted.length;
}

// `npm run bench -- digest` measures these rates on many more cases.
test('an anomaly planted in a generated log shows 99% of the time', () => {
  const plantings = times(34, (seed) => {
    const plant = logPlanter(generateServiceLog(seed));
    return ANOMALIES.map((anomaly) => plant(anomaly, seed));
  });
  expect(shareShown(plantings.flat())).toBeGreaterThanOrEqual(0.99);
});

test.each(times(12, (seed) => seed + 1))(
  "the incident's first clue shows at 200 tokens, with seed %i",
  (seed) => {
    const plot = drawIncident(seed, { eventBytes: 2_000_000 });
    const { failure, pod } = plot.cause;
    expect(logPointer(fromUtf8(concatBytes([...clusterEvents(plot)])), 200)).toContain(
      `${failure.reason} pod/${pod}`,
    );
  },
);

describe.skipIf(!hasSharedData)('the sample data', () => {
  test('an anomaly planted in a real log shows 95% of the time', () => {
    const names = Object.keys(JSON.parse(readFileSync(sharedData('payloads/expected.json'), 'utf8')));
    const plantings = names
      .filter((name) => name.startsWith('log/'))
      .flatMap((name, index) => {
        const plant = logPlanter(readFileSync(sharedData('payloads', name), 'utf8'));
        return ANOMALIES.flatMap((anomaly) => times(2, (round) => plant(anomaly, index * 100 + round)));
      });
    expect(shareShown(plantings)).toBeGreaterThanOrEqual(0.95);
  });
});
