import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expectAccessible } from './axe';
import { TOURS } from './screens';
import { expect, test } from './support';

test('every route has a tour', () => {
  const routes = readdirSync(join(import.meta.dirname, '../../app'), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('page.tsx'))
    .map((path) => join('/', dirname(path), '/').replaceAll('\\', '/'));
  expect(Object.keys(TOURS).toSorted()).toEqual(routes.toSorted());
});

for (const [route, tours] of Object.entries(TOURS)) {
  for (const [name, tour] of Object.entries(tours)) {
    test(`axe finds no fault at ${route} (${name}), in light or dark`, async ({ page }) => {
      await tour(page, async (state) => {
        expect(new URL(page.url()).pathname).toBe(route);
        await expectAccessible(page, state);
      });
    });
  }
}
