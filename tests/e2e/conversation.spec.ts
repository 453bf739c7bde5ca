import { chain, prompt, reply, result, text, use } from '../unit/import/claude-lines';
import { jsonl } from '../unit/import/open';
import { expectAccessible } from './axe';
import { openInventedSession } from './invented-session';
import { boilerLog, FAULT, FAULT_LINE } from './logs';
import {
  ask,
  button,
  clickMark,
  editorLine,
  expect,
  expectStep,
  expectStop,
  inspector,
  marks,
  openStart,
  openTranscript,
  playhead,
  region,
  test,
} from './support';

const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const conversation = (page) => page.getByRole('list', { name: 'Transcript' });
const row = (page, name: RegExp) =>
  conversation(page)
    .getByRole('listitem')
    .filter({ has: button(page, name) });

test('a dropped transcript opens as a conversation that can be read', async ({ page, file }) => {
  const output = [
    'Exit code 2',
    ...Array.from({ length: 40 }, (_, at) => `case ${at}`),
    '\x1b[31mbroken\x1b[0m',
  ];
  const lines = chain(
    prompt('Fix it'),
    reply('m1', use('t1', 'Bash', { command: 'npm test' })),
    result('t1', output.join('\n')),
    reply('m2', use('t2', 'Edit', { file_path: 'a.ts', old_string: 'wrong', new_string: 'right' })),
    result('t2', [{ type: 'image', source: { type: 'base64', data: PNG } }]),
    reply('m3', text('It is **fixed**.')),
  );
  await page.setViewportSize({ width: 1280, height: 1400 });
  await openTranscript(page, file('fix.jsonl', jsonl(lines)));
  await expect(conversation(page).locator('strong', { hasText: 'fixed' })).toBeInViewport();
  await expect(inspector(page)).toHaveCount(0);
  await expect(row(page, /^Edit/).locator('del, ins')).toHaveText(['- wrong', '+ right']);
  await expect(conversation(page).getByRole('img', { name: /^Image/ })).toHaveJSProperty('naturalWidth', 1);

  const run = row(page, /npm test, failed/);
  await expect(run.locator('span[style*=color]')).toHaveText('broken');
  await expect(run).not.toContainText('case 20');
  await button(run, 'Show all 42 lines').click();
  await expect(run).toContainText('case 20');

  await button(run, /npm test/).click();
  await expectStep(page, 1);
  await expect(run).toHaveAttribute('aria-current', 'true');
  await expect(inspector(page)).toContainText('Exit code 2');
  await expect(row(page, /^Step 2/)).toContainText('not happened yet');
  await expectAccessible(page, 'a conversation');
});

test('what has left the window says so, from the step at which it left', async ({ page }) => {
  await openInventedSession(page);
  await clickMark(marks(page, 'edit').last());
  await expect(row(page, /^Compacted/)).toBeInViewport();
  await expect(
    conversation(page)
      .getByText(/left the window at step/)
      .last(),
  ).toBeVisible();
  await playhead(page).press('Home');
  await expect(row(page, /^Step 1$/)).toBeInViewport();
  await expect(conversation(page)).not.toContainText('left the window');
});

test('a reader who scrolls away just after a jump is not pulled back', async ({ page }) => {
  await openInventedSession(page);
  await playhead(page).press('Home');
  await expect(row(page, /^Step 1$/)).toBeInViewport();
  const list = await page.getByRole('list', { name: 'Transcript' }).elementHandle();
  const share = list.evaluate(async ({ parentElement: scroller }) => {
    const shareAbove = () => scroller.scrollTop / scroller.scrollHeight;
    while (shareAbove() < 0.8) await new Promise(requestAnimationFrame);
    scroller.dispatchEvent(new WheelEvent('wheel', { deltaY: -100, bubbles: true }));
    scroller.scrollTop = scroller.scrollHeight / 2;
    await new Promise((resolve) => setTimeout(resolve, 500));
    return shareAbove();
  });
  await playhead(page).press('End');
  expect(await share).toBeLessThan(0.7);
});

test('a line number opens its own file, and a pointer its original', async ({ page, file }) => {
  const other = file('pump.log', boilerLog.replaceAll(FAULT, 'all is well'));
  await ask(page, [other, file('boiler.log', boilerLog)], 'Which boiler lost pressure?');
  await expectStop(page, 'unanswered');
  await button(inspector(page), `L${FAULT_LINE}`).last().press('Enter');
  await expect(inspector(page)).toBeFocused();
  await expect.poll(() => editorLine(inspector(page), FAULT_LINE)).toContain(FAULT);

  const opened = row(page, /boiler\.log, offloaded/);
  await button(opened, 'Show the original').click();
  await expect(opened).toContainText(`not in the window:${boilerLog.split('\n')[0]}`);

  await openStart(page);
  await button(page, /^Delete Which/).press('Enter');
  await button(page, 'Delete for good').click();
  await expect(region(page, 'Saved sessions')).toBeFocused();
});

test('on a phone, what a tap opens comes on screen', async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 700 });
  await openInventedSession(page);
  await button(page, /\d findings/).click();
  await expect(page).toHaveURL(/select=findings/);
  await expect(inspector(page)).toBeInViewport({ ratio: 0.95 });
});
