import type { Locator, Page } from '@playwright/test';
import type { ModelConnection } from '@/lib/agent/models/connection';
import { startModelServer, type ModelServer } from '../support/model-servers/model-server';
import { test as base, button, expect, expectStop, inspector, openStart, region } from './support';

export const PROVIDERS = ['openai-compatible', 'anthropic'] as const;

interface Fixtures {
  /** Lets the page call a server that the test started, and closes it at the end. */
  own: <Server extends { close(): Promise<unknown> }>(server: Server, url: string) => Server;
  standIn: typeof startModelServer;
  /** A stand-in that is in the settings, with its key. The page is left at the settings. */
  server: ModelServer;
}

export const test = base.extend<Fixtures>({
  async own({ guard }, provide) {
    const servers = [];
    // The browser logs each refusal and each cut, which these tests cause on purpose.
    guard.allowError(/^Failed to load resource: (the server responded|net::ERR_)/);
    await provide((server, url) => (guard.allowOrigin(url), servers.push(server), server));
    await Promise.all(servers.map((server) => server.close()));
  },
  standIn: ({ own }, provide) =>
    provide(async (...args) => {
      const server = await startModelServer(...args);
      return own(server, server.origin);
    }),
  async server({ page, standIn }, provide) {
    const server = await standIn('openai-compatible');
    await openSettings(page);
    await addModel(page, server.connection);
    await provide(server);
  },
});

export const field = (scope: Page | Locator, name: string) => scope.getByLabel(name, { exact: true });
export const picker = (scope: Page | Locator, name: string) =>
  scope.getByRole('combobox', { name, exact: true });
export const transcript = (page: Page) => region(page, 'Transcript');

/** By the app's own links, since loading a page forgets the keys. */
export async function goTo(page: Page, place: 'Sessions' | 'Settings') {
  await page.getByRole('navigation').getByRole('link', { name: place }).click();
  await region(page, place === 'Settings' ? 'Models on a server' : 'Saved sessions').waitFor();
}

export async function openSettings(page: Page) {
  await openStart(page);
  await goTo(page, 'Settings');
}

export async function addModel(page: Page, { provider, baseUrl, model, apiKey }: ModelConnection) {
  await button(page, 'Another server').click();
  const form = page.getByRole('form', { name: /^Model\b/ }).last();
  await picker(form, 'Protocol').selectOption(provider);
  await field(form, 'Base URL').fill(baseUrl);
  await field(form, 'Model name').fill(model);
  await field(form, 'Key').fill(apiKey);
  return form;
}

export async function startChat(page: Page, question: string) {
  await goTo(page, 'Sessions');
  await button(page, 'Start a chat').click();
  await field(page, 'Question').fill(question);
  await button(page, 'Ask').click();
}

export async function followUp(page: Page, text: string) {
  await field(page, 'Follow-up').fill(text);
  await field(page, 'Follow-up').press('Enter');
}

export async function attachFile(page: Page, path: string) {
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    button(page, 'Attach files').click(),
  ]);
  await chooser.setFiles(path);
}

export async function expectAnswer(page: Page, text: string) {
  await expect(inspector(page)).toContainText(text);
  await expectStop(page, 'answered');
}

export const says = (text: string) => ({ text, calls: [] });
export const calls = (tool: string, args: object | string = {}) => ({
  text: '',
  calls: [{ tool, arguments: typeof args === 'string' ? args : JSON.stringify(args) }],
});

/** A response that stops half-way, until it is released. */
export function held(response: object) {
  let release: () => void;
  const holdUntil = new Promise<void>((resolve) => (release = resolve));
  return { turn: { ...response, holdUntil }, release };
}

export const lastMessages = (server: ModelServer) => server.received.at(-1).request.messages;
