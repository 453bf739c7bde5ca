import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { gzipSync, strToU8, zipSync } from 'fflate';
import { formatName, LOCATIONS } from '@/lib/core/session/transcript-formats';
import { openCodeStore } from '../support/databases';
import { hasSharedData, sharedData } from '../support/shared-data';
import { boilerLog } from './logs';
import {
  button,
  clickMark,
  drop,
  editorLine,
  expect,
  expectStep,
  fact,
  inspector,
  keepInspectorOpen,
  marks,
  openFromMenu,
  openStart,
  openTranscript,
  region,
  runStatus,
  tab,
  test,
} from './support';
import { claudeSession } from './transcript-files';

const title = (page) => page.getByRole('heading', { level: 1 });
const pumps = claudeSession('Check the pumps', ['one is fine', 'two is fine']);
const savedNotice = (name: string) =>
  `<persisted-output>\nOutput too large (250KB). Full output saved to: /home/dev/s1/tool-results/${name}\n\nPreview:\nnothing\n</persisted-output>`;

const FIGURE_LABELS = {
  modelCalls: 'Model calls',
  toolCalls: 'Tool calls',
  toolResults: 'Tool results',
  compactions: 'Compactions',
  peakReportedInputTokens: 'Peak reported input',
  largestToolResultChars: 'Largest result',
};

/** The unit tests check the same figures for every sample. */
const SAMPLES = [
  'claude-code/website-image.jsonl',
  'codex/git-sync-compacted.jsonl',
  'atif/terminus2-summarization.json',
  'openai-chat/litellm-request-log.json',
  'otel/genai-tempo.json',
];

test('real transcripts show their expected figures', async ({ page }) => {
  test.skip(!hasSharedData, 'The sample data is absent.');
  const figures = JSON.parse(readFileSync(sharedData('transcripts', 'expected.json'), 'utf8'));
  await openStart(page);
  await keepInspectorOpen(page);
  for (const path of SAMPLES) {
    const expected = figures[path];
    await test.step(path, async () => {
      await drop(page, sharedData('transcripts', path));
      const report = inspector(page).getByRole('heading', { name: basename(path), exact: true });
      const firstRun = region(page, 'Table').getByRole('rowheader').getByRole('button').first();
      await report.or(firstRun).waitFor();
      if (await firstRun.isVisible()) await firstRun.click();
      await report.waitFor();
      await expect(fact(inspector(page), 'Format')).toHaveText(formatName(expected.format));
      for (const [name, label] of Object.entries(FIGURE_LABELS)) {
        if (expected[name] === null) continue;
        const figure = new RegExp(`^${expected[name].toLocaleString('en')}( \\w+)?$`);
        await expect(fact(inspector(page), label)).toHaveText(figure);
      }
    });
  }
});

test('a gzip and a zip open, whatever they are called', async ({ page, file }) => {
  await openTranscript(page, file('download', gzipSync(strToU8(pumps))));
  await expect(title(page)).toHaveText('Check the pumps');
  const valves = strToU8(claudeSession('Check the valves', ['shut']));
  await drop(
    page,
    file('archive.bin', zipSync({ 'run/a.jsonl': valves, 'run/notes.txt': strToU8('Oil them.') })),
  );
  await expect(title(page)).toHaveText('Check the valves');
  await expect(fact(inspector(page), 'Files not used')).toContainText('notes.txt');
});

test('several runs are listed on the spend page, with no usage too', async ({ page, file }) => {
  await openStart(page);
  await drop(page, [
    file('a.jsonl', pumps),
    file('b.jsonl', claudeSession('Check the valves', ['shut'], 's2')),
  ]);
  const runs = region(page, 'Table').getByRole('row', { name: /Check the/ });
  await expect(runs).toHaveCount(2);
  await expect(runs.filter({ hasText: 'pumps' }).getByRole('cell', { name: '3', exact: true })).toBeVisible();
  await button(runs, /Check the valves/).click();
  await expect(title(page)).toHaveText('Check the valves');
  await expectStep(page, 2);
});

test('damaged lines and unknown records are listed, and the rest loads', async ({ page, file }) => {
  const lines = pumps.split('\n').toSpliced(2, 0, '{"type": "user", "mess', '{"type":"weather-report"}');
  await openTranscript(page, file('pumps.jsonl', lines.join('\r\n')));
  await expectStep(page, 3);
  await expect(runStatus(page)).toContainText('1 line skipped');
  await expect(fact(inspector(page), '1 line skipped')).toContainText('Line 3:');
  await expect(fact(inspector(page), 'Unknown records')).toHaveText('1× weather-report');
});

test('a database is read with its write-ahead log', async ({ page, file }) => {
  const store = await openCodeStore();
  await openStart(page);
  await drop(page, [file('opencode.db', store.file), file('opencode.db-wal', store.log)]);
  await button(page, 'Newer').click();
  await expect(title(page)).toHaveText('Newer');
  await expect(page.getByText('Only in the log').first()).toBeVisible();
});

test('an unknown format is refused with the known ones', async ({ page, file }) => {
  await openStart(page);
  await drop(page, file('chat.json', '{"dialogue": [{"speaker": "one", "words": "Hello"}]}'));
  await page.getByText('Meant to open a transcript?').click();
  const refusal = page.getByText(/chat\.json.*known format/);
  await expect(refusal).toBeVisible();
  for (const { name } of LOCATIONS) await expect(refusal).toContainText(name);
});

test('output that the harness saved is a handle, with its body if the folder was dropped', async ({
  page,
  file,
}) => {
  const transcript = file('project/s1.jsonl', claudeSession('Read the gauges', [savedNotice('t0.txt')]));
  file('project/s1/tool-results/t0.txt', boilerLog);

  await openTranscript(page, transcript);
  await expect(region(page, 'Timeline')).toContainText('text not available');
  await clickMark(marks(page, 'handle').first());
  await tab(inspector(page), 'Payload').click();
  await expect(inspector(page)).toContainText('drop that together with the transcript');

  await openTranscript(page, dirname(transcript));
  await expect(region(page, 'Timeline')).not.toContainText('text not available');
  await clickMark(marks(page, 'handle').first());
  await tab(inspector(page), 'Payload').click();
  await expect.poll(() => editorLine(inspector(page), 2)).toContain('reading 2 taken');
});

test('many handles fold into one lane, whose marks open too', async ({ page, file }) => {
  const notices = Array.from({ length: 12 }, (_, index) => savedNotice(`t${index}.txt`));
  await openTranscript(page, file('s1.jsonl', claudeSession('Read the gauges', notices)));
  await expect(region(page, 'Timeline')).toContainText(/\d+ more/);
  await clickMark(marks(page, 'handle').last());
  await expect(inspector(page).getByRole('heading', { level: 2 })).toContainText('check 12');
});

test('the context limit says where it is from, and an edited one is kept', async ({ page, file }) => {
  await openTranscript(page, file('pumps.jsonl', pumps));
  await page.getByRole('spinbutton', { name: 'Context limit in tokens, assumed' }).fill('5000');
  await page.keyboard.press('Enter');
  await expect(region(page, 'Figures')).toContainText('limit 5k');
  await page.reload();
  await expect(page.getByRole('spinbutton', { name: 'Context limit in tokens, set by you' })).toHaveValue(
    '5000',
  );
});

test('a transcript opens from the lab, and from on top of an editor', async ({ page, file }) => {
  await openStart(page);
  await openFromMenu(page, 'Digest lab');
  await expect(title(page)).toHaveText('Digest lab');
  await drop(page, file('pumps.jsonl', pumps));
  await expect(title(page)).toHaveText('Check the pumps');

  await button(region(page, 'Transcript'), /check 1/).click();
  await drop(
    page,
    file('valves.jsonl', claudeSession('Check the valves', ['shut'])),
    page.locator('.monaco-editor'),
  );
  await expect(title(page)).toHaveText('Check the valves');

  await drop(page, file('boiler.log', boilerLog));
  await expect(page.getByRole('group', { name: 'Your question' })).toContainText('boiler.log');
});

test('markup in a transcript is only ever text', async ({ page, file }) => {
  const markup = '<img src="/marker.png"><b id="marker">bold</b> ![alt](/marker.png)';
  await openTranscript(page, file('markup.jsonl', claudeSession(markup, [markup])));
  const expectText = async (shown) => {
    await expect(shown).toContainText(/<img\ssrc="\/marker/);
    await expect(page.locator('#marker, img[src*=marker]')).toHaveCount(0);
  };
  await expectText(title(page));
  await button(region(page, 'Transcript'), /marker/).click();
  await expectText(inspector(page).locator('pre'));
  await button(region(page, 'Transcript'), /check 1/).click();
  await expectText(inspector(page).locator('.view-lines'));
  await page.getByRole('searchbox').fill('<img');
  await expectText(region(page, 'Search results').getByRole('listitem').first());
  await openStart(page);
  await expectText(region(page, 'Saved sessions'));
});
