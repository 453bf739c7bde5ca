import { appendFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { chain, prompt, reply, text } from '../unit/import/claude-lines';
import { button, expect, expectStep, playhead, region, runStatus, showPane, test } from './support';
import { claudeSession, jsonLines } from './transcript-files';

const lines = claudeSession('Check the pumps', ['one', 'two', 'three', 'four']).split(/(?<=\n)/);
const part = (from: number, to?: number) => lines.slice(from, to).join('');

test('`open` shows a file, and saves it in the browser', async ({ page, file, serve }) => {
  await page.goto((await serve('open', file('pumps.jsonl', part(0)))).url);
  await expectStep(page, 5);
  await expect(page).toHaveURL(/\?id=/);
  await page.reload();
  await expectStep(page, 5);
});

test('`open --watch` follows a growing file, until the user moves the playhead', async ({
  page,
  file,
  serve,
}) => {
  const path = file('pumps.jsonl', part(0, 3));
  await page.goto((await serve('open', path, '--watch')).url);
  await expect(runStatus(page)).toContainText('following the file');
  await expectStep(page, 1);

  appendFileSync(path, part(3, 7) + lines[7].slice(0, 30));
  await expectStep(page, 3);
  await page.keyboard.press('ArrowLeft');
  await expectStep(page, 2);

  appendFileSync(path, part(7).slice(30));
  await expect(playhead(page)).toHaveAttribute('aria-valuemax', '5');
  await expectStep(page, 2);
  await showPane(page, 'Inspector');
  await expect(region(page, 'Inspector')).not.toContainText('skipped');
});

test("a what-if's curve follows the file, as its table does", async ({ page, file, serve }) => {
  const long = claudeSession('Check', ['one', 'reading was in range\n'.repeat(3000)]).split(/(?<=\n)/);
  const path = file('pumps.jsonl', long.slice(0, 3).join(''));
  await page.goto((await serve('open', path, '--watch')).url);
  await button(page, 'What if…').click();
  const point = page.locator('figure title', { hasText: /^100k tokens/ });
  await expect(point).toContainText('$');
  const before = await point.textContent();
  appendFileSync(path, long.slice(3).join(''));
  await expect(point).not.toHaveText(before);
});

test('`open --watch` waits for an agent that has written nothing yet', async ({ page, file, serve }) => {
  const path = file('pumps.jsonl', '');
  const { url } = await serve('open', path, '--watch');
  await Promise.all([
    page.waitForEvent('requestfinished', (request) => request.url().endsWith('/0')),
    page.goto(url),
  ]);
  appendFileSync(path, part(0));
  await expectStep(page, 5);
});

const valves = claudeSession('Check the valves', ['one'], 's2');

async function expectSaved(page, ...titles: string[]) {
  await page.goto(new URL('/', page.url()).href);
  await expect(page.getByRole('link', { name: /Check the/ })).toHaveText(
    titles.map((title) => new RegExp(title)),
  );
}

test('a watched folder keeps to its run, and lists them once there are two', async ({
  page,
  file,
  serve,
}) => {
  const path = file('pumps.jsonl', part(0, 3));
  await page.goto((await serve('open', dirname(path), '--watch')).url);
  await expectStep(page, 1);
  writeFileSync(join(dirname(path), 'a-valves.jsonl'), valves);
  appendFileSync(path, part(3));
  await expectStep(page, 5);

  await page.goto(page.url());
  await button(region(page, 'Table'), /Check the valves/).click();
  await expectStep(page, 2);
  await expect(runStatus(page)).toContainText('following the file');
  await expectSaved(page, 'valves', 'pumps');
});

test('a watched file that is replaced does not replace its session', async ({ page, file, serve }) => {
  const path = file('pumps.jsonl', part(0));
  await page.goto((await serve('open', path, '--watch')).url);
  await expectStep(page, 5);
  writeFileSync(path, claudeSession('Check the pumps', ['other']));
  await expect(page.getByText('The file no longer holds this conversation')).toBeVisible();
  await expect(runStatus(page)).not.toContainText('following');
  await expectStep(page, 5);

  await page.reload();
  await expectStep(page, 2);
  await expectSaved(page, 'pumps', 'pumps');
});

test('a watch follows an agent that goes back to an earlier step', async ({ page, file, serve }) => {
  const path = file('pumps.jsonl', part(0));
  await page.goto((await serve('open', path, '--watch')).url);
  await expectStep(page, 5);
  const [result, answer] = [lines[2], lines.at(-1)].map((line) => JSON.parse(line));
  const prompt = { ...JSON.parse(lines[0]), uuid: 'again', parentUuid: result.uuid };
  const reply = { ...answer, uuid: 'anew', parentUuid: 'again', message: { ...answer.message, id: 'anew' } };
  appendFileSync(path, `${JSON.stringify(prompt)}\n${JSON.stringify(reply)}\n`);
  await expect(playhead(page)).toHaveAttribute('aria-valuemax', '2');
});

test('a watched file that is deleted says so, keeps what was read, and is followed if it comes back', async ({
  page,
  file,
  serve,
}) => {
  const path = file('pumps.jsonl', part(0, 5));
  await page.goto((await serve('open', path, '--watch')).url);
  await expectStep(page, 2);
  renameSync(path, `${path}.away`);
  await expect(page.getByText(/pumps\.jsonl: there is no such file.*still saved/)).toBeVisible();
  await expect(runStatus(page)).toHaveText('stopped reading the file');
  await expectStep(page, 2);

  appendFileSync(`${path}.away`, part(5));
  renameSync(`${path}.away`, path);
  await expectStep(page, 5);
  await expect(runStatus(page)).toContainText('following the file');
  await expect(page.getByText('no such file')).toBeHidden();
});

test('a sub-agent that is being read stays put as files grow, after a reload, and when its file is deleted', async ({
  page,
  file,
  serve,
}) => {
  const agent = (name: string) =>
    jsonLines(
      chain(prompt(`Inspect the ${name}`), reply(name, text(`The ${name} is fine.`))).map((line) => ({
        ...line,
        sessionId: JSON.parse(lines[0]).sessionId,
        isSidechain: true,
        agentId: name,
      })),
    );
  const path = file('pumps.jsonl', part(0, 3));
  const beside = (name: string) => join(dirname(path), `agent-${name}.jsonl`);
  writeFileSync(beside('valve'), agent('valve'));
  await page.goto(`${(await serve('open', path, '--watch')).url}&thread=agent-1`);
  const heading = page.getByRole('heading', { level: 1 });
  const calls = (count: number) => expect(region(page, 'Figures')).toContainText(`in ${count} steps`);
  await calls(2);
  await expect(heading).toContainText('Inspect the valve');

  // Its name comes first, so a whole import would number it first.
  writeFileSync(beside('boiler'), agent('boiler'));
  await calls(3);
  await expect(heading).toContainText('Inspect the valve');
  await page.reload();
  await calls(3);
  await expect(heading).toContainText('Inspect the valve');

  rmSync(beside('valve'));
  appendFileSync(path, part(3));
  await expect(page.getByText('agent-valve.jsonl was deleted or moved.')).toBeVisible();
  await calls(7);
  await expect(heading).toContainText('Inspect the valve');
});

test('`open` again uses the same address and the same saved session', async ({ page, file, serve }) => {
  const path = file('pumps.jsonl', part(0, 3));
  const { url } = await serve('open', path, '--watch');
  await page.goto(url);
  await expectStep(page, 1);
  await page.goto('about:blank');

  appendFileSync(path, part(3));
  const again = await serve('open', path, '--watch', '--port', new URL(url).port);
  await page.goto(again.url);
  await expectStep(page, 5);
  await expectSaved(page, 'pumps');
});
