import { startModelServer } from '../support/model-servers/model-server';
import { expectAccessible } from './axe';
import { field } from './models-support';
import { button, expect, region, test } from './support';

test('a local server is found only on request, and its model connects in one click', async ({
  playwright,
  launchOptions,
  baseURL,
}) => {
  const settings = { model: 'chat:latest', apiKey: '', contextTokens: 8192 };
  const ollama = await startModelServer('openai-compatible', { ...settings, posesAs: 'Ollama' });
  const lmStudio = await startModelServer('openai-compatible', {
    ...settings,
    posesAs: 'LM Studio',
    cors: false,
  });
  // The usual ports lead to the stand-ins or to nothing, so that no server on this machine is ever called.
  const rules = [
    `MAP localhost:11434 ${new URL(ollama.origin).host}`,
    `MAP localhost:1234 ${new URL(lmStudio.origin).host}`,
    'MAP localhost ~NOTFOUND',
  ];
  const args = [...launchOptions.args, '--no-proxy-server', `--host-resolver-rules=${rules.join(', ')}`];
  const browser = await playwright.chromium.launch({ ...launchOptions, args });
  try {
    const page = await browser.newPage({ baseURL });
    await expect(page.goto(ollama.origin.replace('127.0.0.1', 'localhost'))).rejects.toThrow(
      'NAME_NOT_RESOLVED',
    );
    const asked = [];
    page
      .context()
      .on('request', (request) => request.url().includes('//localhost') && asked.push(request.url()));
    await page.waitForURL(/^chrome-error:/);
    await page.goto('/settings/', { waitUntil: 'networkidle' });
    expect(asked).toEqual([]);

    await button(page, 'Find a local server').click();
    const models = region(page, 'Models on a server');
    await expect(models).toContainText(
      /localhost:1234 does not let this page call it.*lms server start --cors/,
    );
    const listed = models.getByRole('list', { name: 'Models of Ollama' }).getByRole('listitem');
    await expect(listed).toHaveText([/chat:latest context window known once it is loaded/]);
    await expectAccessible(page, 'the servers that were found');

    await button(page, 'Connect chat:latest').click();
    await expect(listed).toContainText(/can call tools.*8,192 tokens/);
    await expect(field(page, 'Base URL')).toHaveValue('http://localhost:11434/v1');
    await expect(field(page, 'Model name')).toHaveValue('chat:latest');
  } finally {
    await Promise.all([browser.close(), ollama.close(), lmStudio.close()]);
  }
});
