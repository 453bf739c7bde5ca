import { test } from './finished-incident';
import {
  button,
  clickMark,
  expect,
  expectStep,
  inspector,
  lastStep,
  marks,
  playhead,
  pointAt,
  recordPlayhead,
  region,
  showPane,
} from './support';

const heading = (page) => inspector(page).getByRole('heading', { level: 2 });
const currentStep = async (page) => Number(await playhead(page).getAttribute('aria-valuenow'));

/** A point in the playhead's column, near the top of the chart. */
async function playheadPoint(page) {
  const { x, y, width } = await playhead(page).boundingBox();
  return { x: x + width / 2, y: y + 5 };
}

test('the mouse scrubs, and every pane follows', async ({ page }) => {
  await showPane(page, 'Window');
  const last = await lastStep(page);
  const end = await playheadPoint(page);
  await button(page, 'To the start').click();
  await expectStep(page, 1);
  const start = await playheadPoint(page);
  const xOf = (step) => start.x + ((end.x - start.x) * (step - 1)) / (last - 1);

  await page.mouse.move(xOf(7), start.y);
  await expect(page.getByRole('tooltip')).toContainText(/^Step 7: [\d,]+ tokens, counted/);
  await page.mouse.down();
  await expectStep(page, 7);
  await page.mouse.move(xOf(12), start.y, { steps: 4 });
  await expectStep(page, 12);
  await expect(heading(page)).toHaveText('Step 12');
  await expect(region(page, 'Figures')).toContainText('Context window at step 12');
  await expect(page.getByRole('list', { name: 'The window at step 12' })).toBeVisible();

  await page.mouse.move(1, start.y);
  await expectStep(page, 1);
  await page.mouse.up();
  await page.mouse.move(xOf(9), start.y);
  await expect(page.getByRole('tooltip')).toContainText('Step 9');
  await expectStep(page, 1);
});

test('replay starts again from the first step, and stops at the last', async ({ page }) => {
  const last = await lastStep(page);
  const steps = await recordPlayhead(page, 'aria-valuenow');
  for (const speed of [1, 2]) await button(page, `Speed: ${speed}×`).click();
  await button(page, 'Replay').click();
  await expect.poll(async () => (await steps()).at(-1)).toBe(last);
  await expect(button(page, 'Replay')).toBeVisible();
  const shown = await steps();
  expect(shown[0]).toBe(1);
  expect(shown.length).toBeGreaterThan(2);
  expect(shown).toEqual(shown.toSorted((a, b) => a - b));
});

test('keys step, and jump between events', async ({ page }) => {
  const last = await lastStep(page);
  const moves: [string, number][] = [
    ['ArrowRight', last],
    ['ArrowLeft', last - 1],
    ['Shift+ArrowLeft', last - 11],
    ['End', last],
    ['Home', 1],
    ['ArrowLeft', 1],
    ['ArrowRight', 2],
  ];
  for (const [key, step] of moves) {
    await page.keyboard.press(key);
    await expectStep(page, step);
  }

  await clickMark(marks(page, 'handle').first());
  await expect(heading(page)).toContainText('cluster events');
  const offload = await currentStep(page);
  const retrieval = Number(await inspector(page).locator('footer').getByRole('button').first().textContent());
  for (const [key, step] of [
    ['Home', 1],
    ['.', offload],
    ['.', retrieval],
    [',', offload],
  ] as const) {
    await page.keyboard.press(key);
    await expectStep(page, step);
  }
  await page.keyboard.press('Escape');
  await expect(heading(page)).toContainText('Overview');
});

test('keys and Ctrl+wheel zoom, pan and fit', async ({ page }) => {
  const box = () => playhead(page).locator('rect').first().boundingBox();
  await page.keyboard.press('Shift+ArrowLeft');
  await expectStep(page, (await lastStep(page)) - 10);
  const whole = await box();

  await page.keyboard.press('w');
  await expect.poll(async () => (await box()).width).toBeGreaterThan(whole.width);
  const zoomed = await box();
  await page.keyboard.press('a');
  await expect.poll(async () => (await box()).x).toBeGreaterThan(zoomed.x);
  await page.keyboard.press('d');
  await expect.poll(async () => (await box()).x).toBeCloseTo(zoomed.x);
  await page.keyboard.press('s');
  await expect.poll(async () => (await box()).width).toBeCloseTo(whole.width);

  await page.mouse.move(whole.x, whole.y + 5);
  await page.keyboard.down('Control');
  await page.mouse.wheel(0, -200);
  await page.keyboard.up('Control');
  await expect(button(page, 'Show all')).toBeVisible();
  await page.keyboard.press('0');
  await expect.poll(box).toEqual(whole);
});

test('? lists the keys, and / searches, where keys are only text', async ({ page }) => {
  await page.keyboard.press('?');
  await expect(page.getByRole('dialog', { name: 'Keys' })).toContainText('Play or pause');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toHaveCount(0);

  await page.keyboard.press('/');
  await page.keyboard.type('was, 0.');
  await expect(page.getByRole('searchbox')).toHaveValue('was, 0.');
  await expectStep(page, await lastStep(page));
  await expect(button(page, 'Show all')).toHaveCount(0);
});

test('a key works at once after a dialog closes, while the focus is still inside it', async ({ page }) => {
  await page.keyboard.press('?');
  await page.getByRole('dialog', { name: 'Keys' }).evaluate((dialog: HTMLDialogElement) => {
    dialog.close();
    document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key: '/', bubbles: true }));
  });
  await expect(page.getByRole('searchbox')).toBeFocused();
});

for (const [kind, fewest, tooltip] of [
  ['handle', 3, /^h_\w+ .*tokens, stored outside from step \d+/],
  ['block', 3, /^\w+_handles?\b.*tokens, at step \d+/],
  ['edit', 1, /tokens \(Spillway’s count\), before step \d+/],
] as const) {
  test(`every ${kind} mark has a tooltip, and opens in the inspector`, async ({ page }) => {
    const all = await marks(page, kind).all();
    expect(all.length).toBeGreaterThanOrEqual(fewest);
    for (const mark of all) {
      await pointAt(mark);
      await expect(page.getByRole('tooltip')).toHaveText(tooltip);
      const tip = await page.getByRole('tooltip').textContent();
      await clickMark(mark);
      await expectStep(page, Number(/step (\d+)[.;]/.exec(tip)[1]));
      await expect(heading(page)).toContainText(/h_[0-9a-f]+|^\w+/g.exec(tip)[0]);
    }
  });
}

test('a reload keeps the step and the selection', async ({ page }) => {
  await clickMark(marks(page, 'block').first());
  await expect(heading(page)).toContainText('_handle');
  const [title, step] = [await heading(page).textContent(), await currentStep(page)];
  await page.keyboard.press('ArrowRight');
  await expect(page).toHaveURL(new RegExp(`&step=${step + 1}&select=b\\d+$`));
  await page.reload();
  await expectStep(page, step + 1);
  await expect(heading(page)).toHaveText(title);
});
