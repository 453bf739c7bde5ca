import { addModel, expectAnswer, openSettings, says, startChat, test } from './models-support';
import { button, expect, inspector, playhead, showPane, tab } from './support';

// The unit tests compare the bodies for every provider.
test('"Copy request" gives the body that was sent', async ({ page, context, standIn }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const server = await standIn('anthropic');
  server.script = [says('Hello to you.')];
  await openSettings(page);
  await addModel(page, server.connection);
  await startChat(page, 'Hello.');
  await expectAnswer(page, 'Hello to you.');

  await showPane(page, 'Window');
  await button(page, 'Copy request').click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toBe(JSON.stringify(server.received[0].body, null, 2));
  await playhead(page).press('Enter');
  await tab(page, 'Request').click();
  await expect(inspector(page)).toContainText('exactly the request that Spillway sent');
});
