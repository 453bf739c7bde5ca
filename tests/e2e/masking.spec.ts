import { exportAs } from './exports';
import { button, expect, openTranscript, region, test } from './support';
import { claudeSession } from './transcript-files';

const TOKEN = `ghp_${'Q7WZ2KX5'.repeat(5).slice(0, 36)}`;
/** The title ends within the password, before the @ that shows it to be one. */
const TASK = `Push with ${TOKEN} ${'and so on, '.repeat(4)}postgres://app:correcthorsebatterystaple@db/shop`;
const SECRETS = /ghp|q7wz|correct/i;

test('pictures, their names and slides are masked, and the screen is not', async ({ page, file }) => {
  const transcript = claudeSession(TASK, [`key ${TOKEN}\n`.repeat(2000)])
    .replace('check 1', `login ${TOKEN}`)
    .replace('All checked.', 'It is correcthorsebatterystaple.');
  await openTranscript(page, file('session.jsonl', transcript));
  await button(page, 'What if…').click();
  await button(page, 'Open as a session').click();
  await expect(region(page, 'Timeline')).toContainText('ghp_');
  await page.getByRole('searchbox').fill('correcthorsebatterystaple');
  await expect(region(page, 'Timeline')).toContainText('“correct');

  const svg = await exportAs(page, 'Timeline as SVG');
  const words = String(svg.bytes).replace(/<style>.*<\/style>/s, '');
  expect(words).toContain('Push with [masked]');
  expect(words).not.toMatch(SECRETS);
  expect(svg.name).toBe('push-with-masked-and-so-on-and-so.svg');
  expect((await exportAs(page, 'Timeline as PNG')).name).not.toMatch(SECRETS);
  await expect(region(page, 'Timeline')).toContainText('ghp_');

  await page.goBack();
  await page.getByRole('link', { name: 'Compare…' }).click();
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await button(page, 'Present').click();
  const footer = page.locator('footer');
  const slides = Number(/1 of (\d+)/.exec(await footer.getByText(/^1 of /).textContent())[1]);
  let shown = '';
  for (let slide = 1; slide <= slides; slide++) {
    await expect(footer).toContainText(`${slide} of ${slides}`);
    await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
    if (await page.getByRole('heading', { name: 'Pick any line' }).isVisible()) {
      await page.keyboard.type('7\n');
      await expect(page.locator('pre')).toContainText('key [masked]');
    }
    shown += await page.locator('body').innerText();
    await page.keyboard.press('PageDown');
  }
  expect(shown).toMatch(/One tool call returns.*key \[masked\].*The model gets.*came back/s);
  expect(shown).not.toMatch(SECRETS);
});
