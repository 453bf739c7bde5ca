import { expect, expectStop, test as base } from './support';
import { Tab } from './tab';

export const INCIDENT_LINK = '/session/?scenario=incident&policy=spillway&seed=1';

/** Runs the 40 MB incident once. Each test loads the saved session afresh. */
export const test = base.extend<object, { incident: { kept: Tab; url: string } }>({
  incident: [
    async ({ browser }, provide, { project }) => {
      const kept = await Tab.open(browser, project.use.viewport);
      await kept.page.goto(INCIDENT_LINK);
      await kept.page.waitForURL(/\?id=/, { timeout: 150_000 });
      await provide({ kept, url: kept.page.url() });
      await kept.context.close();
    },
    { scope: 'worker', timeout: 180_000 },
  ],
  async ownTab({ incident: { kept } }, provide) {
    await provide(kept);
    expect(kept.isReusable, 'The next test can use the tab').toBe(true);
    await kept.leave();
  },
  async page({ ownTab: { page }, incident }, provide) {
    await page.goto(incident.url);
    await expectStop(page, 'answered');
    await page.getByRole('slider', { name: 'Step' }).waitFor();
    await provide(page);
  },
});
