import { RECORDINGS } from '@/lib/demo/recordings';
import { button, expect, expectStop, openStart, region, test } from './support';

test('a recording opens from the start page, and names its model', async ({ page }) => {
  const { title, model } = RECORDINGS.find(({ passed }) => !passed);
  await openStart(page);
  await button(page, `Open the recording: ${title}`).click();
  await expect(region(page, 'Figures')).toContainText(model);
  await expectStop(page, 'answered');
});
