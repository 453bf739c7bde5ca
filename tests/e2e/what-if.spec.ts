import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { inventedSession } from '../support/invented-session/transcript';
import { formatCompact, formatInteger, formatUsd } from '@/lib/core/text/format';
import { cli } from '../support/built-app';
import { openInventedSession } from './invented-session';
import { field, goTo, picker } from './models-support';
import {
  button,
  choosePolicy,
  download,
  expect,
  expectStep,
  inspector,
  marks,
  openTranscript,
  playhead,
  pointAt,
  region,
  rowInTranscript,
  showPane,
  tab,
  test,
} from './support';

const ENCRYPTED = join(import.meta.dirname, '../fixtures/transcripts/codex/tides.jsonl');
const RULE = 'FIN-2291';

const policyPane = (page: Page) => region(page, 'Policy');
const table = (page: Page) => page.getByRole('table', { name: 'Before and after' });
const cells = (page: Page, label: string) =>
  table(page)
    .getByRole('row')
    .filter({ has: page.getByRole('rowheader', { name: label, exact: true }) })
    .getByRole('cell');
const slider = (page: Page, name: string) => policyPane(page).getByRole('slider', { name, exact: true });
const toggle = (page: Page, name: string) => policyPane(page).getByRole('checkbox', { name });
const settled = (page: Page) => expect(table(page)).toHaveAttribute('aria-busy', 'false');

async function drawn(page: Page) {
  await settled(page);
  return marks(page, 'what-if').locator('path').last().getAttribute('d');
}

async function expectRedraw(page: Page, change: () => Promise<unknown>) {
  const before = await drawn(page);
  await change();
  await expect.poll(() => drawn(page)).not.toBe(before);
}

async function openWhatIf(page: Page) {
  await openInventedSession(page);
  await button(page, 'What if…').click();
  await settled(page);
}

async function replaceJson(scope: Locator, text: string) {
  await scope.getByRole('code').click();
  await scope.page().keyboard.press('ControlOrMeta+a');
  await scope.page().context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await scope.page().evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await scope.page().keyboard.press('ControlOrMeta+v');
}

test('presets, sliders, switches and the context limit redraw, and a reload keeps them', async ({ page }) => {
  await openWhatIf(page);
  await expectRedraw(page, () => picker(page, 'Policy').selectOption('truncate'));
  await expectRedraw(page, () => picker(page, 'Policy').selectOption('spillway'));
  await expectRedraw(page, () => slider(page, 'Threshold').press('Home'));
  await expect(region(page, 'Outcome')).toContainText('under Spillway, edited');
  await expectRedraw(page, () => toggle(page, 'Shorten large results').uncheck());
  await expect(slider(page, 'Threshold')).toBeHidden();
  await expectRedraw(page, () => toggle(page, 'Keep recorded compactions').uncheck());
  await expect(cells(page, 'Compactions')).toHaveText(['1', '0']);
  await expectRedraw(page, () => picker(policyPane(page), 'Context limit').selectOption('32000'));

  const before = await drawn(page);
  await expect(page).toHaveURL(/whatif-budget=32000/);
  await page.reload();
  expect(await drawn(page)).toBe(before);
  await button(page, 'Close what-if').click();
  await expect(marks(page, 'what-if')).toHaveCount(0);
});

test('the policies are ranked at once, and a name leads to its what-if', async ({ page }) => {
  await openWhatIf(page);
  const rows = page.getByRole('table', { name: 'Policies, best first' }).locator('tbody tr');
  await expect(rows).toHaveCount(6);
  const more = page.getByRole('button', { name: 'See the ranking' });
  await expect(more).toBeInViewport();
  await more.click();
  await expect(rows.first()).toBeInViewport();
  const name = await rows.last().getByRole('button').innerText();
  await rows.last().getByRole('button').click();
  await expect(region(page, 'Outcome')).toContainText(`under ${name}`);
  await expect(cells(page, 'Cost').last()).toHaveText(
    await rows.last().getByRole('cell').first().innerText(),
  );
});

test('presets of each kind, and both ends of every slider, give figures', async ({ page }) => {
  await openWhatIf(page);
  await expect(picker(page, 'Policy').getByRole('option')).toHaveCount(6);
  // The unit tests replay every preset.
  for (const id of ['none', 'masking', 'deep-agents', 'clm', 'sub-agents']) {
    await choosePolicy(page, id);
    await expect(picker(page, 'Policy')).toHaveValue(id);
    const name = await picker(page, 'Policy').locator(`option[value="${id}"]`).textContent();
    await expect(region(page, 'Outcome')).toContainText(`under ${name}`);
    await settled(page);
  }
  await picker(page, 'Policy').selectOption('spillway');
  const sliders = await policyPane(page).getByRole('slider').all();
  expect(sliders.length).toBeGreaterThan(4);
  for (const key of ['Home', 'End']) {
    for (const one of sliders) {
      await one.press(key);
      await settled(page);
    }
  }
});

test("the figures are the command line's", async ({ page, file }) => {
  const [{ name, blob }] = inventedSession();
  const path = file(name, await blob.text());
  await openTranscript(page, path);
  await button(page, 'What if…').click();
  for (const [policy, flags] of [
    ['spillway', []],
    ['truncate', ['--no-compactions']],
  ] as const) {
    await picker(page, 'Policy').selectOption(policy);
    await toggle(page, 'Keep recorded compactions').setChecked(flags.length === 0);
    const { recorded, replayed, facts, reportedCostUsd, controls } = JSON.parse(
      await cli('replay', path, '--policy', policy, ...flags, '--json'),
    );
    await settled(page);
    const both = (key: string, format) => [format(recorded[key]), format(replayed[key])];
    await expect(cells(page, 'Peak tokens')).toHaveText(both('peakTokens', formatCompact));
    await expect(cells(page, 'Input tokens')).toHaveText(both('inputTokens', formatCompact));
    await expect(cells(page, 'Retrievals')).toHaveText(both('retrievals', formatInteger));
    await expect(cells(page, 'Cost')).toContainText(both('costUsd', formatUsd));
    if (policy === 'spillway') {
      const blind = page.getByRole('list', { name: 'Controls' }).getByText(/^As a check/);
      await expect(blind).toContainText(formatUsd(controls.blindCostUsd));
    }
    await expect(cells(page, 'Reported cost').first()).toHaveText(formatUsd(reportedCostUsd));
    await expect(region(page, 'Strings that left the window')).toContainText(
      `${facts.visible} would be in the window, ${facts.reachable} reachable in storage, and ${facts.lost} lost.`,
    );
  }
});

test('a point on the curve sets the threshold, in the JSON too, at the cost that it promised', async ({
  page,
}) => {
  await openWhatIf(page);
  await tab(page, 'JSON').click();
  const json = policyPane(page).locator('.view-lines');
  await expect(json).toContainText('"Spillway"');
  const curve = page.getByRole('img', { name: 'Estimated cost against the threshold' });
  const point = curve.locator('g', { hasText: /^500 tokens/ });
  const [cost] = /\$[\d.]+\d/.exec(await point.textContent());
  await point.click();
  await expect(json).toContainText(/Spillway,.edited/);
  await settled(page);
  await expect(cells(page, 'Cost').last()).toContainText(cost);
  await tab(page, 'Controls').click();
  await expect(slider(page, 'Threshold')).toHaveAttribute('aria-valuetext', '500 tokens');
});

test("knobs that are turned back give the preset again, and the curve has the table's cost", async ({
  page,
}) => {
  await openWhatIf(page);
  for (const preset of ['truncate', 'claude-code']) {
    await choosePolicy(policyPane(page), preset);
    await slider(page, 'Threshold').press('ArrowLeft');
    await settled(page);
    await expect(page.locator('figure')).toHaveAttribute('aria-busy', 'false');
    const threshold = await slider(page, 'Threshold').getAttribute('aria-valuetext');
    const point = page.locator('figure title', { hasText: new RegExp(`^${threshold}`) });
    await expect(cells(page, 'Cost').last()).toContainText(/\$[\d.]+\d/.exec(await point.textContent())[0]);
    await toggle(page, 'Shorten large results').uncheck();
    await toggle(page, 'Shorten large results').check();
    await slider(page, 'Threshold').press('ArrowRight');
    await expect(page).toHaveURL(new RegExp(`whatif=${preset}$`));
  }
});

test('the JSON completes from the schema, and a fault names its field', async ({ page }) => {
  await openWhatIf(page);
  await tab(page, 'JSON').click();
  const pane = policyPane(page);
  await replaceJson(pane, '{"id": "mine", "name": "Mine", "rules": [{"type": "compact", "at": 7}]}');
  await expect(pane.getByRole('alert')).toContainText('rules.0.at');
  await expect(region(page, 'Outcome')).toContainText('under Spillway');

  await replaceJson(pane, '{"id": "mine", "name": "Mine", "rules": []}');
  await expect(region(page, 'Outcome')).toContainText('under Mine');
  await expect(pane.getByRole('alert').filter({ hasText: 'rules.0.at' })).toBeHidden();
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.type(', repl');
  await page.keyboard.press('Control+Space');
  await expect(page.getByRole('listbox', { name: 'Suggest' })).toContainText('replyTokens');
});

test('a policy is saved, exported, imported, and linked for another browser', async ({
  page,
  otherPage,
  file,
  context,
}) => {
  await openWhatIf(page);
  await slider(page, 'Threshold').press('Home');
  await tab(page, 'Share').click();
  await field(page, 'Name').fill('Thrifty');
  await button(page, 'Save').click();
  await expect(policyPane(page)).toContainText('Saved in this browser');
  const { name, bytes } = await download(button(page, 'Export JSON'));
  const thrifty = await drawn(page);

  await tab(page, 'Controls').click();
  await slider(page, 'Threshold').press('End');
  await tab(page, 'Share').click();
  await expect(policyPane(page)).not.toContainText('Saved in this browser');
  await expect(field(page, 'Name')).toHaveValue('Thrifty');

  /** As PowerShell writes a file. */
  async function importJson(text: string) {
    const [chooser] = await Promise.all([
      page.waitForEvent('filechooser'),
      button(page, 'Import JSON').click(),
    ]);
    await chooser.setFiles(file(name, Buffer.from(`\ufeff${text}`, 'utf16le')));
  }
  await importJson('{"id": "a", "name": "A", "rules": 3}');
  await expect(policyPane(page).getByRole('alert')).toContainText('rules');
  // Under a preset's id, it must not pass for that preset.
  await importJson(JSON.stringify({ ...JSON.parse(String(bytes)), id: 'spillway', name: 'Spillway' }));
  await expect(region(page, 'Outcome')).toContainText('under Spillway, edited');
  expect(await drawn(page)).toBe(thrifty);

  await openWhatIf(page);
  await picker(page, 'Policy').selectOption('Thrifty');
  await tab(page, 'Share').click();
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await button(page, 'Copy a link').click();
  const copied = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(copied).toContain('Thrifty');
  await otherPage.goto(await copied());
  await expect(region(otherPage, 'Figures')).toContainText('policy Thrifty');
});

test('a what-if opens as a session, which a reload keeps', async ({ page }) => {
  await openWhatIf(page);
  const figures = await table(page).textContent();
  await expect(page).toHaveURL(/whatif=/);
  await button(page, 'Open as a session').click();
  await expect(region(page, 'Figures')).toContainText('What-if');
  await expect(page).not.toHaveURL(/whatif/);
  await page.reload();
  await expect(table(page)).toHaveText(figures);
  await expect(marks(page, 'original')).toBeAttached();
  await expect(button(page, 'What if…')).toBeHidden();
});

test('a typed fact is traced to the edit that lost it, and through a what-if', async ({ page }) => {
  await openInventedSession(page);
  await page.getByRole('searchbox').fill('BANKFEED-V3-DECIMAL');
  await expect(marks(page, 'trace')).toHaveCount(3);
  await pointAt(marks(page, 'trace').nth(1));
  await expect(page.getByRole('tooltip')).toContainText(/lost.*Compact/);

  await button(page, 'What if…').click();
  await choosePolicy(page, 'none');
  await expect(region(page, 'Strings that left the window')).toContainText(
    'lost. Compacted by the agent’s own program.',
  );
  await toggle(page, 'Keep recorded compactions').uncheck();
  await expect(marks(page, 'trace')).toHaveText(['visible']);
});

test('selected text can be traced', async ({ page }) => {
  await openInventedSession(page);
  await playhead(page).press('Home');
  await button(region(page, 'Transcript'), /^User: Move the billing service/).click();
  const text = inspector(page).getByText(RULE);
  await text.click({ clickCount: 3, position: { x: 10, y: 8 } });
  await button(page, /^Trace “One rule/).click();
  await expect(page.getByRole('searchbox')).toHaveValue(/^One rule/);
  await expect(marks(page, 'trace')).toHaveText(['visible', 'lost']);
});

test('the overview leads to the costliest result, and to an audit that traces what was dropped', async ({
  page,
}) => {
  await openInventedSession(page);
  await showPane(page, 'Inspector');
  await inspector(page)
    .getByRole('listitem')
    .filter({ hasText: '% of the input' })
    .getByRole('button')
    .first()
    .click();
  await expect(tab(inspector(page), 'Result')).toBeVisible();
  await button(page, 'Back to the overview').click();
  await button(inspector(page), /^The summary at step/).click();
  await expect(inspector(page)).toContainText('This is a first summary.');
  await expect(
    inspector(page).getByRole('heading', { name: /^Dropped, and needed again: [1-9]/ }),
  ).toBeVisible();
  await button(inspector(page), 'BANKFEED-V3-DECIMAL').first().click();
  await expect(marks(page, 'trace')).toContainText(['lost']);
});

test('the audit of an encrypted summary is unknown', async ({ page }) => {
  await openTranscript(page, ENCRYPTED);
  await (await rowInTranscript(page, /^Compacted/)).click();
  await tab(page, 'Audit').click();
  await expect(inspector(page)).toContainText('encrypted, so what it kept and dropped is unknown');
});

test('a finding leads to its step, and to a replay that helps', async ({ page }) => {
  await openInventedSession(page);
  const findings = button(page, /^\d+ findings?$/);
  const finding = page.getByRole('article', { name: 'oversized-result' }).first();
  await findings.click();
  const link = button(finding, /^Step \d+$/).first();
  const step = Number((await link.textContent()).slice('Step '.length));
  await link.click();
  await expectStep(page, step);
  await expect(inspector(page).getByRole('heading', { level: 2 })).toContainText('rates.json');

  await findings.click();
  await button(finding, 'Replay under Spillway').click();
  await expect(region(page, 'Outcome')).toContainText(/It would have cost \d+% less/);
});

test('edited prices change the cost, and a fault in them is named', async ({ page }) => {
  await openWhatIf(page);
  await expect(page).toHaveURL(/whatif=/);
  const listed = await cells(page, 'Cost').first().textContent();
  await goTo(page, 'Settings');
  const prices = region(page, 'Prices');
  await button(page, 'Edit your own prices').click();
  const rates = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cacheWriteHour: 0 };
  const free = {
    name: 'free',
    match: ['claude'],
    ...rates,
    cache: { lifetimeSeconds: 0, shortestTokens: 0 },
  };
  await replaceJson(prices, JSON.stringify({ asOf: '2026-01-01', prices: [{ ...free, input: -1 }] }));
  await button(page, 'Save the prices').click();
  await expect(prices).toContainText('prices.0.input');
  await replaceJson(prices, JSON.stringify({ asOf: '2026-01-01', prices: [free] }));
  await button(page, 'Save the prices').click();
  await expect(prices).toContainText('Your own table has 1 price');

  await page.goBack();
  await expect(cells(page, 'Cost')).toHaveText([formatUsd(0), formatUsd(0)]);
  await expect(region(page, 'Outcome')).toContainText('It would have cost the same');
  await goTo(page, 'Settings');
  await button(page, 'Use list prices only').click();
  await button(page, 'Erase my prices').click();
  await page.goBack();
  await expect(cells(page, 'Cost').first()).toHaveText(listed);
});
