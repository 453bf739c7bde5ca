import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LOCATIONS } from '@/lib/core/session/transcript-formats';
import { readRecords } from '@/lib/import/records';
import { IMPORTERS } from '@/lib/import/registry';
import { findTranscript, readFiles } from '@/lib/hosts/cli/transcripts/transcript-files';
import { InputError } from '@/lib/core/text/errors';
import { hasSharedData, sharedData } from '@/tests/support/shared-data';
import { expectContract, expectSoundRequests, expectValidLog } from './contract';
import { fileAt, fileOf, jsonl, open } from './open';

const FIXTURES = join(import.meta.dirname, '../../fixtures/transcripts');
const fixtures = readdirSync(FIXTURES).flatMap((format) =>
  readdirSync(join(FIXTURES, format), { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => [`${format}/${name}`, format]),
);
const samples = hasSharedData
  ? Object.entries<Record<string, unknown>>(
      JSON.parse(readFileSync(sharedData('transcripts', 'expected.json'), 'utf8')),
    )
  : [];

/** Every place in a JSON value, as its holder and key. */
function places(value: unknown): [Record<string, unknown>, string][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [[value, key], ...places(inner)]) as never;
}

test('every format has a fixture and a location under the same name', () => {
  for (const { format, name } of IMPORTERS) {
    expect(fixtures.map(([, folder]) => folder)).toContain(format);
    expect(LOCATIONS).toContainEqual(expect.objectContaining({ format, name }));
  }
});

describe.each(fixtures)('%s', (path, format) => {
  const text = readFileSync(join(FIXTURES, path), 'utf8');

  test('gives a valid log, and sound requests at every step', async () => {
    const opened = await open(fileOf('transcript', text));
    expect(opened.file).toMatchObject({ format, skipped: [] });
    expect(opened.session.main.steps).toHaveLength(opened.runs[0].steps);
    expectValidLog(opened);
    await expectSoundRequests(opened);
  });

  test('gives the same log however it was saved', async () => {
    const { events } = await open(fileOf('transcript', text));
    const utf16 = Buffer.from(`\ufeff${text}`, 'utf16le');
    for (const data of [
      `\ufeff${text}`,
      text.replaceAll('\n', '\r\n'),
      `\n${text.replaceAll('\n', '\n\n')}`,
      text.trimEnd(),
      text + '\0'.repeat(4096),
      `Here is the run:\n\n\`\`\`json\n${text}\`\`\`\n\nWhy did it stop?\n`,
      utf16,
      Buffer.from(utf16).swap16(),
    ]) {
      expect((await open(fileOf('transcript', data))).events).toEqual(events);
    }
  });

  test('survives values of the wrong shape', async () => {
    const { records } = await readRecords(path, [Buffer.from(text)], () => true);
    const wrong = fc.constantFrom(
      undefined,
      null,
      -1,
      1e300,
      '',
      '__proto__',
      true,
      [],
      [null],
      [[]],
      {},
      [{}],
      { toString: 1 },
    );
    const damage = fc.array(fc.tuple(fc.nat(places(records).length - 1), wrong), {
      minLength: 1,
      maxLength: 8,
    });
    const property = fc.asyncProperty(damage, async (changes) => {
      const copy = structuredClone(records);
      const all = places(copy);
      for (const [at, value] of changes) all[at][0][all[at][1]] = value;
      await open(fileOf('transcript', jsonl(copy))).then(expectValidLog, (error) => {
        // The log's own check also throws InputErrors, but those would be the importer's fault.
        if (!(error instanceof InputError) || error.message.startsWith('Event ')) throw error;
      });
    });
    await fc.assert(property, { numRuns: Number(process.env.PROPERTY_RUNS ?? 60) });
  });
});

describe.skipIf(!hasSharedData)('real transcripts', () => {
  test.each(samples)('%s', { timeout: 60_000 }, async (path, expected) => {
    const opened = await open(await fileAt(sharedData('transcripts', path)));
    const { format, counts, skipped } = opened.file;
    const asserted = Object.entries(expected).filter(([, value]) => value !== null);
    expect({ format, ...counts }).toMatchObject(Object.fromEntries(asserted));
    expect(skipped).toEqual([]);
    expectValidLog(opened);
    await expectSoundRequests(opened);
  });
});

// A folder for each format, named as the format is. Each file or folder inside it is opened as the command would.
const OWN = process.env.SPILLWAY_TRANSCRIPTS;

describe.skipIf(!OWN)('the transcripts in $SPILLWAY_TRANSCRIPTS', () => {
  const paths = (OWN ? readdirSync(OWN) : []).flatMap((format) =>
    readdirSync(join(OWN, format)).map((name) => [`${format}/${name}`, format]),
  );
  test('there are some', () => expect(paths).not.toEqual([]));
  test.each(paths)('%s', { timeout: 120_000 }, async (path, format) => {
    await expectContract(format, await readFiles(await findTranscript(join(OWN, path))));
  });
});
