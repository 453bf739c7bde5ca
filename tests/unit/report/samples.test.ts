import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { waitForUpdate } from '@pydantic/genai-prices';
import { describe, expect, it } from 'vitest';
import { buildReport } from '@/lib/analysis/report/build-report';
import { Session } from '@/lib/core/session/session';
import { hasSharedData, sharedData } from '../../support/shared-data';
import { fileAt, open } from '../import/open';
import { stringsIn } from './sessions';

const read = (path: string) => readFileSync(join(import.meta.dirname, '../../../lib', path), 'utf8');
const wordsIn = (text: string) => text.toLowerCase().match(/[\p{L}_]{3,}/gu) ?? [];

/** The words of the files that a report takes its own wording from. */
const OURS = new Set(
  [
    ...['build-report', 'names', 'outline', 'wording'].map((name) => `analysis/report/${name}`),
    ...['caveats', 'outcome'].map((name) => `analysis/comparison/${name}`),
    ...['blocks', 'events', 'price-wording', 'prices', 'totals', 'usage-gaps'].map(
      (name) => `core/session/${name}`,
    ),
    ...[
      'core/session/transcript-formats',
      'analysis/findings/meanings',
      'analysis/what-if/verdict',
      'core/retrieval/reader-names',
      'core/tokens/encodings',
    ],
  ].flatMap((path) => wordsIn(read(`${path}.ts`))),
);

/** The words of the model ids in the price list. */
const LISTED = new Set(
  (await waitForUpdate()).flatMap(({ models }) => models.flatMap(({ id }) => wordsIn(id))),
);

const samples = hasSharedData
  ? Object.keys(JSON.parse(readFileSync(sharedData('transcripts', 'expected.json'), 'utf8')))
  : [];

describe.skipIf(!hasSharedData)('real transcripts', () => {
  it('give reports that can be drawn, and that have no word but our own', async () => {
    expect(samples.length).toBeGreaterThan(20);
    for (const name of samples) {
      const source = await open(await fileAt(sharedData('transcripts', name)));
      const { report } = await buildReport([source]);
      const words = new Set(stringsIn(report).flatMap(wordsIn));
      expect(
        [...words].filter((word) => !OURS.has(word) && !LISTED.has(word)),
        name,
      ).toEqual([]);
      const sizes = ({ threads }: Session) =>
        [...threads.values()].map(({ steps }) => steps.map(({ byCategory }) => byCategory));
      expect(sizes(Session.from(report.sessions[0].events)), name).toEqual(sizes(source.session));
    }
  });
});
