import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import {
  test as base,
  expect,
  type BrowserContext,
  type ConsoleMessage,
  type Locator,
  type Page,
  type Request,
  type WebError,
} from '@playwright/test';
import { drop, openStart } from '../support/browser-actions';
import { startServer } from '../support/built-app';
import { Tab } from './tab';

export { drop, expect, openStart };

/** Collects what no test may cause: page errors, console errors, and requests to another origin. */
class Guard {
  readonly faults: string[] = [];
  readonly requests: string[] = [];
  private readonly origins = new Set<string>();
  private readonly expectedErrors: RegExp[] = [];

  /** For a server that the test started itself. */
  allowOrigin(url: string) {
    this.origins.add(new URL(url).origin);
  }

  /** For a console error that the test causes on purpose, such as a refused request. */
  allowError(pattern: RegExp) {
    this.expectedErrors.push(pattern);
  }

  /** Gives a function that ends the watch. */
  watch(context: BrowserContext) {
    const onError = (event: WebError) => this.faults.push(`Page error: ${event.error().stack}`);
    const onMessage = (message: ConsoleMessage) => {
      const isExpected = this.expectedErrors.some((pattern) => pattern.test(message.text()));
      if (message.type() === 'error' && !isExpected) this.faults.push(`Console error: ${message.text()}`);
    };
    const onRequest = (request: Request) => {
      const { protocol, origin, href } = new URL(request.url());
      this.requests.push(href);
      if (protocol !== 'data:' && !this.origins.has(origin)) this.faults.push(`Request to ${href}`);
    };
    context.on('weberror', onError).on('console', onMessage).on('request', onRequest);
    return () => context.off('weberror', onError).off('console', onMessage).off('request', onRequest);
  }
}

interface Fixtures {
  ownTab: Tab;
  guard: Guard;
  /** Writes a file in the test's own folder, and returns its path. */
  file: (name: string, content: string | Uint8Array) => string;
  /** A page with storage of its own, as another person has. */
  otherPage: Page;
  /** Starts a command that serves the app, until the test ends. */
  serve: typeof startServer;
}

export const test = base.extend<Fixtures, { spareTabs: Tab[] }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  spareTabs: [({}, provide) => provide([]), { scope: 'worker' }],
  async ownTab({ browser, viewport, spareTabs }, provide, { project }) {
    const own = spareTabs.pop() ?? (await Tab.open(browser, viewport));
    await provide(own);
    // The fault tests break the browser's storage on purpose.
    if (!own.isReusable || project.name === 'faults') return own.context.close();
    await own.clear();
    spareTabs.push(own);
  },
  context: ({ ownTab }, provide) => provide(ownTab.context),
  page: ({ context }, provide) => provide(context.pages()[0]),
  guard: [
    async ({ context, baseURL }, provide) => {
      const guard = new Guard();
      guard.allowOrigin(baseURL);
      const stop = guard.watch(context);
      await provide(guard);
      stop();
      expect(guard.faults).toEqual([]);
    },
    { auto: true },
  ],
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  file: ({}, provide, info) =>
    provide((name, content) => {
      const path = info.outputPath(name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
      return path;
    }),
  async otherPage({ browser, guard }, provide) {
    const context = await browser.newContext();
    guard.watch(context);
    await provide(await context.newPage());
    await context.close();
  },
  async serve({ guard, context }, provide) {
    const servers = [];
    await provide(async (...args) => {
      const server = await startServer(...args);
      servers.push(server);
      guard.allowOrigin(server.url);
      return server;
    });
    // A page that outlived its server would report the lost connection.
    if (servers.length > 0) await context.close();
    await Promise.all(servers.map(({ stop }) => stop()));
  },
});

type Scope = Page | Locator;

export const button = (scope: Scope, name: string | RegExp) =>
  scope.getByRole('button', { name, exact: true });
export const tab = (scope: Scope, name: string) => scope.getByRole('tab', { name, exact: true });
export const region = (scope: Scope, name: string) => scope.getByRole('region', { name, exact: true });
export const inspector = (page: Page) => region(page, 'Inspector');

/** Chooses a policy by its id in the last picker within `scope`, through "More policies…" if it is not on the shortlist. */
export async function choosePolicy(scope: Scope, id: string) {
  const picker = scope.getByRole('combobox', { name: 'Policy', exact: true }).last();
  await picker.waitFor();
  if (await picker.locator(`option[value="${id}"]`).count()) return void (await picker.selectOption(id));
  await picker.selectOption({ label: 'More policies…' });
  await scope.getByRole('dialog', { name: 'All policies' }).locator(`button[value="${id}"]`).click();
}

/** Goes to one of the specialist pages, through the top bar's menu. */
export async function openFromMenu(page: Page, name: 'Compare' | 'Matrix' | 'Digest lab' | 'Be the model') {
  const places = page.getByRole('navigation', { name: 'Main' });
  await button(places, /^(More pages|Menu: )/).click();
  await places.getByRole('link', { name: new RegExp(`^${name}`) }).click();
}

/** Opens a pane beside the conversation or, on a narrow screen, brings its tab to the front. */
export async function showPane(page: Page, name: string) {
  const control = tab(page.getByRole('tablist', { name: 'Panes' }), name).or(
    button(region(page, 'Transcript'), name),
  );
  await region(page, name).or(control).first().waitFor();
  if (!(await region(page, name).isVisible())) await control.click();
}

/** A sound transcript opens with no inspector. For a test that reads the overview of one file after another. */
export const keepInspectorOpen = (page: Page) =>
  page.addLocatorHandler(page.getByRole('button', { name: 'Inspector', pressed: false }), (shut) =>
    shut.click(),
  );

/** The heading of the first row with this name. Only rows near the screen are drawn, so it scrolls down to find it. */
export async function rowInTranscript(page: Page, name: RegExp) {
  const list = page.getByRole('list', { name: 'Transcript' });
  const heading = list.locator('[data-head]').and(button(list, name)).first();
  await list.locator('..').hover();
  // Rows that are still arriving can carry the list on past one turn of the wheel.
  await expect(async () => {
    await page.mouse.wheel(0, -1e6);
    await expect(list.locator('[aria-posinset="1"]')).toBeVisible({ timeout: 1000 });
  }).toPass();
  await expect(async () => {
    if (!(await heading.isVisible())) await page.mouse.wheel(0, 300);
    await expect(heading).toBeVisible({ timeout: 100 });
  }).toPass({ intervals: [0] });
  return heading;
}

export const playhead = (page: Page) => page.getByRole('slider', { name: 'Step', exact: true });
export const runStatus = (page: Page) => region(page, 'Figures').getByRole('status');

/** The value beside a label in a list of facts. */
export const fact = (scope: Scope, label: string) =>
  scope.locator(`dt:is(:text-is("${label}"), :has(> :text-is("${label}"))) + dd`);

/** The chart's marks of one kind: handle, block (a retrieval), edit, thread or search-hit. */
export const marks = (page: Page, kind: string) => region(page, 'Timeline').locator(`[data-kind="${kind}"]`);

/** A whole run may take longer on a busy machine than one action does. */
export const expectStop = (page: Page, stop: string) =>
  expect(runStatus(page)).toHaveAttribute('data-stop', stop, { timeout: 150_000 });

export const expectStep = (page: Page, step: number) =>
  expect(playhead(page)).toHaveAttribute('aria-valuenow', String(step));

export const lastStep = async (page: Page) => Number(await playhead(page).getAttribute('aria-valuemax'));

/** Notes each new value of one of the playhead's attributes from now on, so that none is missed between two looks. */
export async function recordPlayhead(page: Page, attribute: string) {
  const values = await page.evaluateHandle((name) => {
    const read = () => document.querySelector('[role=slider][aria-label=Step]')?.getAttribute(name);
    const seen = [read()];
    new MutationObserver(() => read() !== seen.at(-1) && seen.push(read())).observe(document.body, {
      subtree: true,
      childList: true,
      attributeFilter: [name],
    });
    return seen;
  }, attribute);
  return async () => (await values.jsonValue()).slice(1).map(Number);
}

/** Drops a transcript on the start page, and waits for its timeline. */
export async function openTranscript(page: Page, paths: string | string[]) {
  await openStart(page);
  await drop(page, paths);
  await expect(playhead(page)).toBeVisible();
}

/** Drops files on the start page, and asks the built-in agent about them. */
export async function ask(page: Page, paths: string | string[], question: string) {
  await openStart(page);
  await drop(page, paths);
  await page.getByRole('textbox', { name: 'Question' }).fill(question);
  await button(page, 'Ask').click();
}

/** Clicks something that saves a file, and returns that file. */
export async function download(trigger: Locator) {
  const [saved] = await Promise.all([trigger.page().waitForEvent('download'), trigger.click()]);
  return { name: saved.suggestedFilename(), bytes: readFileSync(await saved.path()) };
}

/** Moves the mouse onto a mark, at a point where it is on top. The centre of a curve's box is not on the curve. */
export async function pointAt(mark: Locator) {
  const point = await mark.evaluate((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const points = [];
    // A box leaves out the stroke, so that of an upright line has no width.
    for (let x = Math.floor(left); x <= right; x++) {
      for (let y = Math.ceil(top); y < bottom; y++) {
        if (element.contains(document.elementFromPoint(x, y))) points.push({ x, y });
      }
      if (points.length > 20) break;
    }
    return points[points.length >> 1];
  });
  expect(point, 'Some part of the mark can be pointed at').toBeDefined();
  await mark.page().mouse.move(point.x, point.y);
}

export async function clickMark(mark: Locator) {
  await pointAt(mark);
  await mark.page().mouse.down();
  await mark.page().mouse.up();
}

/** The text that a Monaco editor shows beside a line number, once that line is on screen. */
export const editorLine = (scope: Locator, line: number) =>
  scope.evaluate((element, number) => {
    const label = [...element.querySelectorAll('.line-numbers')].find(
      (other) => other.textContent === number,
    );
    const top = label?.parentElement.style.top;
    const row = [...element.querySelectorAll<HTMLElement>('.view-line')].find(
      ({ style }) => style.top === top,
    );
    return row?.textContent.replaceAll('\u00a0', ' ');
  }, String(line));
