import type { Locator, Page } from '@playwright/test';
import { GLOSSARY } from '@/lib/core/text/glossary';
import { openInventedSession } from './invented-session';
import {
  button,
  expect,
  expectStep,
  expectStop,
  inspector,
  lastStep,
  playhead,
  region,
  tab,
  test,
} from './support';

const MOST_STOPS = 60;

/** Presses Tab, or Shift+Tab, until the focus is on or in the target. It fails if something traps the focus. */
async function tabTo(target: Locator, key = 'Tab') {
  const element = await target.elementHandle();
  for (let stop = 0; stop < MOST_STOPS; stop++) {
    await target.page().keyboard.press(key);
    if (await element.evaluate((node) => node.contains(document.activeElement))) return;
  }
  throw new Error(`${key} does not reach ${target}`);
}

async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

test('a transcript is explored by keyboard alone', async ({ page }) => {
  await openInventedSession(page);
  await button(page, /\d findings/).waitFor();
  await tabTo(playhead(page));
  const end = await lastStep(page);

  await test.step('marks have tooltips, and open', async () => {
    await press(page, 'Tab');
    await expect(page.locator(':focus')).toHaveCSS('outline-style', 'solid');
    await expect(page.getByRole('tooltip')).toContainText('Compacted');
    await press(page, 'ArrowDown');
    await expect(page.getByRole('tooltip')).toContainText('outside from step');
    await press(page, 'ArrowUp', 'Enter');
    await expect(inspector(page)).toContainText('Compacted');
  });

  await test.step('a pane is resized', async () => {
    const divider = page.getByRole('separator', { name: 'Resize: Timeline' });
    const before = await divider.getAttribute('aria-valuenow');
    await press(page, 'Tab', 'ArrowUp');
    await expect(divider).not.toHaveAttribute('aria-valuenow', before);
  });

  await test.step('Tab passes through Monaco', async () => {
    await tabTo(inspector(page).getByRole('textbox', { name: 'What took its place' }));
    const ring = await inspector(page)
      .locator('.monaco-editor.focused')
      .evaluate((editor) => getComputedStyle(editor, '::after').borderStyle);
    expect(ring).toBe('solid');
    await tabTo(tab(inspector(page), 'Diff'), 'Shift+Tab');
  });

  await test.step('a long list is one stop, and keys reach rows that were not drawn', async () => {
    const list = page.getByRole('list', { name: 'Transcript' });
    await tabTo(list, 'Shift+Tab');
    await press(page, ...Array(20).fill('PageUp'), 'Enter');
    await expect(list.locator('li:focus-within')).toHaveAttribute('aria-posinset', '1');
    await expectStep(page, 1);
    // Past the row's own controls, and no other row's.
    await press(
      page,
      ...Array(await list.locator('li:focus-within').getByRole('button').count()).fill('Tab'),
    );
    await expect(list.locator(':focus')).toHaveCount(0);
  });

  await test.step('single keys do nothing in a field or a dialog, and the focus comes back', async () => {
    await press(page, '/', '.', 'End', '?');
    await expect(page.getByRole('searchbox')).toHaveValue('.?');
    await press(page, 'Backspace', 'Backspace');
    await tabTo(button(page, 'More'));
    await press(page, 'Enter');
    await expect(page.getByRole('menuitem').first()).toBeFocused();
    await press(page, 'End');
    await expect(page.getByRole('menuitem', { name: 'Keys' })).toBeFocused();
    await press(page, 'Enter');
    await expect(page.getByRole('dialog', { name: 'Keys' })).toBeVisible();
    await press(page, 'ArrowRight', 'Escape');
    await expect(button(page, 'More')).toBeFocused();
    await expectStep(page, 1);
    await press(page, 'End');
    await expectStep(page, end);
  });

  await test.step('on a narrow screen, the places are in a menu', async () => {
    await page.setViewportSize({ width: 390, height: 800 });
    const places = page.getByRole('navigation');
    await tabTo(places, 'Shift+Tab');
    await press(page, 'Enter', 'Tab', 'Escape');
    await expect(places.getByRole('link')).toHaveCount(0);
    await press(page, 'Enter', 'Tab', 'Enter');
    await region(page, 'Saved sessions').getByRole('listitem').waitFor();
    const [chooser] = await Promise.all([
      page.waitForEvent('filechooser'),
      tabTo(button(page, 'Choose files')).then(() => press(page, 'Enter')),
    ]);
    expect(chooser.isMultiple()).toBe(true);
  });
});

test('a term is defined on hover, focus and a press, and each region has one stop for its terms', async ({
  page,
}) => {
  await page.goto('/session/?scenario=failing-build');
  await expectStop(page, 'answered');
  const timeline = region(page, 'Timeline');
  const tip = page.getByRole('tooltip');
  const [step, tokens] = ['step', 'tokens'].map((words) =>
    timeline.getByRole('paragraph').getByText(words, { exact: true }),
  );

  await tokens.hover();
  await expect(tip).toContainText(GLOSSARY.token[1]);
  await tip.hover();
  await expect(tip).toBeVisible();
  await page.mouse.move(0, 0);
  await expect(tip).toHaveCount(0);

  await tabTo(step);
  await expect(tip).toContainText(GLOSSARY.step[1]);
  await press(page, 'ArrowDown');
  await expect(tokens).toBeFocused();
  await press(page, 'Escape');
  await expect(tip).toHaveCount(0);
  await press(page, 'Tab');
  await expect(button(page, 'To the start')).toBeFocused();
  await expect(timeline.locator('[data-explained][tabindex="0"]')).toHaveCount(1);

  await test.step('in a dialog on a phone, it is whole, and Escape closes it alone', async () => {
    await page.setViewportSize({ width: 360, height: 640 });
    await button(page, 'More').click();
    await page.getByRole('menuitem', { name: 'Compress and restart' }).click();
    const dialog = page.getByRole('dialog');
    await dialog.getByText('Context limit', { exact: true }).click();
    await expect(tip).toBeInViewport({ ratio: 1 });
    const field = dialog.getByRole('combobox', { name: 'Context limit', exact: true });
    await expect(field).not.toBeFocused();
    await press(page, 'Escape');
    await expect(tip).toHaveCount(0);
    await expect(field).toBeVisible();
  });
});

test('a link is copied from the menu, and a part that loads late leaves the focus alone', async ({
  page,
  context,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto('/session/?scenario=failing-build&policy=truncate&seed=3');
  await expectStop(page, 'answered');
  await button(page, 'More').press('Space');
  await page.getByRole('menuitem', { name: 'Copy link' }).press('Enter');
  await expect(page.locator(':focus')).toContainText('Copied');
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(link).toContain('/session/?scenario=failing-build&policy=truncate&seed=3');
  await press(page, 'Escape');
  await expect(button(page, 'More')).toBeFocused();

  await button(page, 'What if…').press('Enter');
  await region(page, 'Policy').waitFor();
  await expect(button(page, 'Close what-if')).toBeFocused();
});
