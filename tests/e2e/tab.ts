import { expect, type Browser, type BrowserContext, type Page, type ViewportSize } from '@playwright/test';

/** Nothing undoes these, so a tab in which a test has called one is not used again. */
const LASTING_CALLS = ['addInitScript', 'route', 'exposeFunction', 'exposeBinding', 'setOffline'];
const CLOCK_CALLS = ['install', 'pauseAt', 'setFixedTime', 'setSystemTime'];

/** A page of the app's origin that runs no script. */
const BLANK = '/icon.svg';

/**
 * A browser context and its page, for one test after another. In a new one, about half of a test's time would go on
 * starting a process and compiling the same scripts again.
 */
export class Tab {
  private isSpoiled = false;
  private readonly origins = new Set<string>();

  private constructor(
    readonly context: BrowserContext,
    readonly page: Page,
    private readonly viewport: ViewportSize,
  ) {
    for (const target of [context, page]) this.spoilOn(target, LASTING_CALLS);
    this.spoilOn(context.clock, CLOCK_CALLS);
    context.on('request', (request) => {
      if (request.isNavigationRequest()) this.origins.add(new URL(request.url()).origin);
    });
  }

  static async open(browser: Browser, viewport: ViewportSize) {
    const context = await browser.newContext({ baseURL: process.env.PLAYWRIGHT_TEST_BASE_URL, viewport });
    return new Tab(context, await context.newPage(), viewport);
  }

  get isReusable() {
    return !this.isSpoiled && !this.page.isClosed();
  }

  /** Leaves the app, and undoes what a test has set. What the app has stored stays. */
  async leave() {
    const { context, page } = this;
    for (const other of context.pages()) if (other !== page) await other.close();
    await page.goto(BLANK);
    // A worker holds a lock for as long as it lives, and until then it could still write.
    await expect.poll(() => page.evaluate(async () => (await navigator.locks.query()).held)).toEqual([]);
    await expect.poll(() => page.workers().length).toBe(0);
    await Promise.all([
      context.clearPermissions(),
      page.setViewportSize(this.viewport),
      page.emulateMedia({ media: null, colorScheme: 'light', reducedMotion: 'no-preference' }),
      page.mouse.move(0, 0),
    ]);
  }

  /** Makes it as good as new, but for its caches. */
  async clear() {
    await this.leave();
    await this.page.evaluate(() => sessionStorage.clear());
    const devTools = await this.context.newCDPSession(this.page);
    await devTools.send('Page.resetNavigationHistory');
    for (const origin of this.origins) {
      await devTools.send('Storage.clearDataForOrigin', { origin, storageTypes: 'indexeddb,local_storage' });
    }
    await devTools.detach();
    const stored = await this.page.evaluate(async () => [
      ...(await indexedDB.databases()),
      ...Object.keys(localStorage),
    ]);
    expect(stored, 'The next test finds nothing stored').toEqual([]);
  }

  private spoilOn(target: object, names: string[]) {
    for (const name of names.filter((name) => name in target)) {
      const call = target[name].bind(target);
      target[name] = (...args) => ((this.isSpoiled = true), call(...args));
    }
  }
}
