import { readTranscripts } from '@/lib/import/read-transcripts';
import { Random } from '@/lib/core/text/random';
import { mutateBytes } from '../fuzz/mutate';
import { FIXTURES } from '../fuzz/originals';
import { longChat, nestedChat, repeatedGzip, sessionFileOf } from '../support/oversized';
import { button, drop, expect, expectStep, inspector, keepInspectorOpen, openStart, test } from './support';

test('input past a limit is refused with advice, and the next file opens', async ({ page, file }) => {
  const refusals: [string, string | Buffer, string][] = [
    ['a.gz', repeatedGzip(500), '200 times its size for what an archive unpacks to. Unpack it'],
    ['deep.json', nestedChat(1_000_000), '500 levels for nesting in JSON. Remove or flatten'],
    ['long.jsonl', longChat(100_001), '100,000 steps for a session. Split it'],
    ['a.spillway', await sessionFileOf('', 4e9), "500 MB for a session file's log. Export a fork"],
  ];
  for (const [name, content, words] of refusals) {
    await openStart(page);
    await drop(page, file(name, content));
    await expect(page.getByText(`is over the limit of ${words}`)).toBeVisible();
  }
  await drop(page, file('short.jsonl', longChat(3)));
  await expectStep(page, 3);
});

test('each of a batch of mutated files opens, or is refused with its cause', async ({ page, file }) => {
  const outcomes = new Set<string>();
  await keepInspectorOpen(page);
  for (let seed = 1; seed <= 4; seed++) {
    const random = new Random(seed, 'drop');
    const [name, bytes] = [`case-${seed}`, mutateBytes(Buffer.from(random.pick(FIXTURES)), random)];
    const found = await readTranscripts([{ name, blob: new Blob([bytes]) }]).catch((error: Error) => error);
    outcomes.add(found instanceof Error ? 'refused' : 'opened');
    await openStart(page);
    await drop(page, file(name, bytes));
    if (found instanceof Error) {
      // After the colon come the words of the JavaScript engine.
      await expect(page.locator('details', { hasText: found.message.split(':')[0] })).toBeVisible();
      continue;
    }
    if (found.length > 1)
      await button(page.getByRole('dialog'), /steps?$/)
        .first()
        .click();
    await expect(inspector(page).getByRole('heading', { name, exact: true })).toBeVisible();
  }
  expect([...outcomes].sort()).toEqual(['opened', 'refused']);
});
