import { expectAccessible } from './axe';
import { run, test } from './live-support';
import {
  button,
  download,
  expect,
  expectStep,
  fact,
  inspector,
  playhead,
  region,
  rowInTranscript,
  runStatus,
  showPane,
  tab,
} from './support';

const STORED = 'Your agents’ sessions';
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

test('a wrapped agent’s timeline grows, and outlasts its server', async ({ page, context, guard, live }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const { origin, ended } = await live.wrap();
  await page.goto(origin);
  live.reply(run('make'));
  const listed = region(page, STORED).getByRole('listitem');
  await expect(listed).toContainText('running');
  await listed.getByRole('link', { name: 'Why does the build fail?' }).click();
  await expect(page).toHaveURL(/\?live=\w+$/);
  await expect(runStatus(page)).toContainText('running');
  await expectStep(page, 1);

  live.reply(run('git status'));
  await expectStep(page, 2);
  await (await rowInTranscript(page, /offloaded$/)).click();
  await expect(inspector(page)).toContainText('the linker ran out of disk');
  live.reply(run('df'), run('du'));
  await expect(playhead(page)).toHaveAttribute('aria-valuemax', '4');
  // A row belongs to the step that made its call.
  await expectStep(page, 1);
  await expect(inspector(page)).toContainText('the linker ran out of disk');
  expect(
    guard.requests.filter((url) => url.endsWith('/events/0')),
    'The log is fetched whole once',
  ).toHaveLength(1);

  await page.reload();
  await expectStep(page, 1);
  await expect(inspector(page)).toContainText('the linker ran out of disk');
  await button(page, 'Follow the agent').click();
  await expectStep(page, 4);
  await showPane(page, 'Window');
  await button(page, 'Copy request').click();
  await expect.poll(() => clipboard(page)).toBe(live.provider.requests[3].raw.toString());

  guard.allowError(/ERR_CONNECTION|ERR_EMPTY_RESPONSE|404/);
  live.reply({ text: 'The disk is full.' });
  await ended;
  await expect(page.getByRole('note')).toContainText('server has stopped');
  await expectStep(page, 5);
  await live.serve(new URL(origin).port);
  await expect(runStatus(page)).toHaveText('recorded');
  await expect(page.getByRole('note')).toBeHidden();

  await live.cli('sessions', '--delete', new URL(page.url()).searchParams.get('live'));
  await expect(page.getByRole('note')).toContainText('has been deleted');
  await expectStep(page, 5);
  await page.goto(origin);
  await expect(region(page, STORED)).toContainText('spillway wrap claude');
  await expect(region(page, 'Saved sessions'), 'The browser has kept no copy').toContainText('None yet');
  expect(live.provider.faults).toEqual([]);
});

test('a recorded session shows its saving, its tools and how to apply a what-if, all accessibly', async ({
  page,
  live,
}) => {
  live.reply(run('make'), run('df'), { text: 'The disk is full.' });
  await (
    await live.wrap()
  ).ended;
  await page.goto((await live.serve()).origin);
  await region(page, STORED).getByRole('listitem').waitFor();
  await expectAccessible(page, 'recorded sessions');
  await region(page, STORED).getByRole('link').click();
  await expectStep(page, 3);
  const id = new URL(page.url()).searchParams.get('live');
  const { saving } = JSON.parse(await live.cli('inspect', id, '--json'));
  await expect(fact(page, 'Estimated saving')).toHaveText(
    `$${saving.savingUsd.toFixed(saving.savingUsd < 0.1 ? 3 : 2)}`,
  );
  await expectAccessible(page, 'a live session');

  await (await rowInTranscript(page, /^System text and 5 tool definitions$/)).click();
  await expect(inspector(page).getByRole('listitem').first()).toContainText('Read');
  await expectAccessible(page, 'system text and tools');

  await button(page, 'What if…').click();
  await button(page, 'Apply').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.locator('pre')).toHaveText('spillway wrap claude --policy live');
  await button(dialog, 'Close').click();
  await page.getByRole('combobox', { name: 'Policy' }).selectOption({ label: 'Spillway' });
  await region(page, 'Policy').getByRole('slider').first().press('ArrowRight');
  await button(page, 'Apply').click();
  await expect(dialog).toContainText('only the agent can compact it');
  await expect(dialog.locator('pre')).toHaveText('spillway wrap claude --policy ./spillway-edited.json');
  expect((await download(button(dialog, 'Download the policy'))).name).toBe('spillway-edited.json');
  await expectAccessible(page, 'apply');
  await button(dialog, 'Close').click();

  // A copy that the user asks for has its own texts, so it outlasts the original.
  await button(page, 'Open as a session').click();
  await button(dialog, 'Keep a copy').click();
  await expect(runStatus(page)).toContainText('estimated');
  await live.cli('sessions', '--delete', id);
  await page.reload();
  await (await rowInTranscript(page, /offloaded$/)).click();
  await tab(inspector(page), 'Payload').click();
  await expect(inspector(page)).toContainText('compiled unit 1 ');
});

test('a transcript that the user has scrolled stays where it is, while the chart follows', async ({
  page,
  live,
}) => {
  const { origin } = await live.wrap();
  live.reply(...Array.from({ length: 30 }, (_, index) => run(`echo ${index}`)));
  await page.goto(origin);
  await region(page, STORED).getByRole('link').click();
  await expectStep(page, 30);
  const transcript = region(page, 'Transcript');
  await transcript.getByRole('button', { name: 'echo 28' }).hover();
  await page.mouse.wheel(0, -50_000);
  const first = transcript.getByRole('button', { name: 'System text' });
  await expect(first).toBeInViewport();
  live.reply(run('df'));
  await expectStep(page, 31);
  await expect(transcript.getByRole('listitem').first()).toHaveAttribute('aria-setsize', '64');
  await expect(first).toBeInViewport();

  await button(transcript, /^Back to step/).click();
  live.reply(run('du'));
  await expect(button(transcript, /\bdu\b/)).toBeInViewport();
});

test('a session with no steps shows its results, and a link to no session says so', async ({
  page,
  guard,
  live,
}) => {
  await live.cli(
    'exec',
    '--',
    process.execPath,
    '-e',
    'for (let n = 0; n < 5000; n++) console.log("row", n)',
  );
  const { origin } = await live.serve();
  await page.goto(origin);
  await region(page, STORED).getByRole('link', { name: 'tool results only' }).click();
  await region(page, 'Transcript').getByRole('button', { name: 'offloaded' }).click();
  await expect(inspector(page)).toContainText('5,000 lines');
  await expect(region(page, 'Timeline')).toBeHidden();
  await expectAccessible(page, 'no steps');

  guard.allowError(/404/);
  await page.goto(`${origin}/session/?live=0123456789ab`);
  await expect(page.getByRole('main').getByRole('alert')).toContainText('no such session');
});
