import type { Page } from '@playwright/test';
import { exportAs } from './exports';
import { boilerLog } from './logs';
import { canMakeRoom, openRoom, TEACHER } from './room';
import { button, drop, expect, expectStop, playhead, region, test } from './support';
import { claudeSession } from './transcript-files';

/** A page on plain HTTP cannot read the clipboard, so this pastes it as a person would. */
async function pasted(page: Page) {
  const other = await page.context().newPage();
  await other.setContent('<textarea></textarea>');
  await other.getByRole('textbox').press('ControlOrMeta+v');
  return other
    .getByRole('textbox')
    .inputValue()
    .finally(() => other.close());
}

test('a student on another computer runs a scenario, shares and exports it, opens a transcript, and starts a lesson', async ({
  guard,
  file,
  launchOptions,
}) => {
  test.skip(
    !canMakeRoom(),
    'Network namespaces cannot be made here. They need Linux, unshare, nsenter and ip.',
  );
  const { url, browser, close } = await openRoom(launchOptions, file('student.sh', ''));
  try {
    expect(url).toBe(`http://${TEACHER}:7746/`);
    const { origin } = new URL(url);
    const context = await browser.newContext();
    guard.allowOrigin(origin);
    // Browsers ignore this header on plain HTTP, and say so.
    guard.allowError(/Cross-Origin-Opener-Policy/);
    guard.watch(context);
    const page = await context.newPage();

    await page.goto(`${origin}/session/?scenario=failing-build&policy=spillway`);
    expect(await page.evaluate(() => isSecureContext)).toBe(false);
    await expectStop(page, 'answered');
    await expect(page).toHaveURL(/\?id=/);
    await page.reload();
    await expectStop(page, 'answered');

    await button(page, 'More').click();
    await page.getByRole('menuitem', { name: 'Copy link' }).click();
    await page.getByText('✓ Copied').waitFor();
    await page.keyboard.press('Escape');
    expect(await pasted(page)).toContain(`${origin}/session/?scenario=failing-build`);
    expect((await exportAs(page, 'Session file')).name).toMatch(/\.spillway$/);

    await drop(page, file('run.jsonl', claudeSession('Check the boiler', [boilerLog, 'Fine.'])));
    await expect(page).toHaveTitle(/Check the boiler/);
    await expect(playhead(page)).toHaveAttribute('aria-valuemax', '3');

    await page.goto(`${origin}/lessons/?lesson=pointers`);
    const lesson = region(page, 'Lesson');
    await lesson.getByRole('radio').first().check();
    await button(lesson, 'Answer, and see the run').click();
    await expect(region(page, 'Timeline')).toBeVisible();
  } finally {
    await close();
  }
});
