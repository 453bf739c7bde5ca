import { createHash } from 'node:crypto';
import { boilerLog, FAULT, FAULT_LINE } from './logs';
import { button, download, drop, editorLine, expect, openFromMenu, openStart, region, test } from './support';

const reply = (page) => page.getByRole('group', { name: 'Reply' });

/** Goes by way of the start page, so that the lab's scripts are sure to be running. */
async function openLab(page) {
  await openStart(page);
  await openFromMenu(page, 'Digest lab');
  await page.getByRole('textbox', { name: 'Text to digest' }).waitFor();
}

async function digest(page, path: string) {
  await openLab(page);
  await drop(page, path, region(page, 'Drop zone'));
  await region(page, 'Pointer').waitFor();
}

async function retrieve(page, tool: string, fields: Record<string, string> = {}) {
  const pane = region(page, 'Try a retrieval');
  await pane.getByRole('combobox', { name: 'Tool' }).selectOption(tool);
  for (const [label, value] of Object.entries(fields)) {
    if (label === 'SQL' || label === 'JavaScript') {
      await pane.getByRole('textbox', { name: label }).focus();
      await page.keyboard.press('ControlOrMeta+a');
      await page.keyboard.insertText(value);
    } else {
      await pane.getByLabel(label, { exact: true }).fill(value);
    }
  }
  await button(pane, 'Run').click();
}

test('pasted text is digested', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await openLab(page);
  await page.evaluate((text) => navigator.clipboard.writeText(text), 'fruit,price\nplum,3\npear,4\nfig,5\n');
  await page.getByRole('textbox', { name: 'Text to digest' }).press('ControlOrMeta+v');
  await expect(region(page, 'Pointer')).toContainText('table');
  await expect(region(page, 'First 10 lines')).toContainText('pear,4');
});

test('only the pointer shows a fault in the middle, and links to its line', async ({ page, file }) => {
  await digest(page, file('boiler.log', boilerLog));
  await expect(region(page, 'Pointer')).toContainText(FAULT);
  await expect(region(page, 'First 10 lines')).toContainText('reading 10 taken');
  await expect(region(page, 'Head and tail')).toContainText('reading 4000 taken');
  await expect(region(page, 'Head and tail')).not.toContainText(FAULT);
  await button(region(page, 'Pointer'), `L${FAULT_LINE}`).first().click();
  await expect.poll(() => editorLine(page.getByRole('dialog'), FAULT_LINE)).toContain(FAULT);
});

test('the slider limits every preview, and the token boundaries add up', async ({ page, file }) => {
  await digest(page, file('boiler.log', boilerLog));
  const tokens = async (name) =>
    Number(/(\d+) tokens$/.exec(await region(page, name).locator('header').innerText())[1]);
  expect(await tokens('Head and tail')).toBeGreaterThan(300);
  await page.getByRole('slider', { name: /Size of each preview/ }).fill('120');
  for (const name of ['Head and tail', 'First 10 lines', 'Pointer']) {
    await expect.poll(() => tokens(name)).toBeLessThanOrEqual(120);
  }
  await page.getByRole('checkbox', { name: 'Mark each token' }).check();
  await expect(region(page, 'First 10 lines').locator('pre > span')).toHaveCount(
    await tokens('First 10 lines'),
  );
});

test('a planted line is in a copy, and the pointer reveals it', async ({ page, file }) => {
  await digest(page, file('boiler.log', boilerLog));
  await page.getByRole('textbox', { name: /Hide a line/ }).fill('FATAL the otter has the key');
  await button(page, 'Plant a line').click();
  await expect(region(page, 'Pointer')).toContainText('reveals it');
  await expect(region(page, 'Pointer')).toContainText('the otter has the key');

  const link = button(page, /^line [\d,]+$/);
  const line = Number((await link.textContent()).replace(/\D/g, ''));
  await expect(region(page, 'First 10 lines')).toContainText(line > 10 ? 'misses it' : 'reveals it');
  await link.click();
  await expect.poll(() => editorLine(page.getByRole('dialog'), line)).toBe('FATAL the otter has the key');
  await button(page.getByRole('dialog'), 'Close').click();

  await expect(region(page, 'Payload')).toContainText('of 4,000');
  await button(page, 'Take it out').click();
  await expect(region(page, 'Pointer')).not.toContainText('otter');
});

test('every retrieval tool answers, and SQLite, QuickJS and Monaco load only when used', async ({
  page,
  file,
  guard,
}) => {
  const wasm = () => [...new Set(guard.requests.flatMap((url) => /\/(\w+)[^/]*\.wasm/.exec(url)?.[1] ?? []))];
  await openLab(page);
  expect(await page.evaluate(() => 'MonacoEnvironment' in self)).toBe(false);
  const scripts = await Promise.all(
    guard.requests
      .filter((url) => url.endsWith('.js'))
      .map(async (url) => (await page.request.get(url)).text()),
  );
  expect(scripts.filter((script) => script.includes('monaco-mouse-cursor-text'))).toHaveLength(0);
  await drop(page, file('boiler.log', boilerLog));

  await retrieve(page, 'read_handle', { 'Start line': '-1', 'End line': '-1' });
  await expect(reply(page)).toContainText(/L4000: .* reading 4000 taken/);
  await expect(reply(page)).toContainText(/This reply is \d+ tokens/);
  await retrieve(page, 'search_handles', { Query: 'stuck valve' });
  await expect(reply(page)).toContainText(FAULT);
  await retrieve(page, 'grep_handle', { Pattern: 'lost \\w+' });
  await button(reply(page), `L${FAULT_LINE}`).click();
  await expect.poll(() => editorLine(region(page, 'Payload'), FAULT_LINE)).toContain(FAULT);
  expect(wasm()).toEqual([]);

  await retrieve(page, 'query_handle', { SQL: "SELECT line * 2 FROM records WHERE text LIKE '%valve%'" });
  await expect(reply(page)).toContainText(`[${FAULT_LINE * 2}]`);
  expect(wasm()).toEqual(['sqlite3']);
  await retrieve(page, 'run_code', { JavaScript: 'return [...lines()].length + 321;' });
  await expect(reply(page)).toContainText('4321');
  expect(wasm()).toEqual(['sqlite3', 'emscripten']);
  await retrieve(page, 'list_handles');
  await expect(reply(page)).toContainText('boiler.log');
});

test('a runaway program is stopped, and the page goes on', async ({ page, file }) => {
  await digest(page, file('boiler.log', boilerLog));
  await retrieve(page, 'run_code', { JavaScript: 'for (;;);' });
  await button(region(page, 'Payload'), 'Last page').click();
  await expect(region(page, 'Payload')).toContainText('–4,000 of 4,000');
  await expect(reply(page)).toContainText(/stopped after \d+ s/i);
  await retrieve(page, 'run_code', { JavaScript: 'return 6 * 7;' });
  await expect(reply(page).getByText('42', { exact: true })).toBeVisible();
});

test('UTF-16 is read as text, and downloads and verifies as the bytes that it was', async ({
  page,
  file,
}) => {
  const bytes = Buffer.from(`\ufeff${boilerLog.replaceAll('\n', ' ø\r\n')}`, 'utf16le');
  await digest(page, file('boiler.log', bytes));
  await expect(region(page, 'Pointer')).toContainText(FAULT);
  await expect.poll(() => editorLine(region(page, 'Payload'), 3)).toMatch(/reading 3 taken from gauge 3 ø$/);
  expect((await download(button(page, 'Download the payload'))).bytes.equals(bytes)).toBe(true);
  await button(page, 'Verify its hash').click();
  await expect(region(page, 'Payload')).toContainText(createHash('sha256').update(bytes).digest('hex'));
});

test('Shift-JIS is read as text, and its pointer says so', async ({ page, file }) => {
  const error = Buffer.from('90da91b182c582ab82dc82b982f1', 'hex');
  await digest(page, file('boiler.log', Buffer.concat([Buffer.from(`${boilerLog}\nERROR `), error])));
  await expect(region(page, 'Pointer')).toContainText(/read as shift_jis[^]*ERROR 接続できません/);
});

test('an empty file and a binary one get pointers that say so', async ({ page, file }) => {
  await digest(page, file('nothing.log', ''));
  await expect(region(page, 'Pointer')).toContainText(/empty/i);
  await drop(page, file('core.bin', new Uint8Array([0, 159, 146, 150, 0, 0, 1, 2, 3, 255])));
  await expect(region(page, 'Pointer')).toContainText('binary');
});
