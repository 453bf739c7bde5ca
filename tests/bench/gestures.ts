import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';

const EVENT_MS = 1000 / 60;
/** The usual rate at which a held key repeats. */
const REPEAT_MS = 1000 / 30;
const CONTROL_KEY = 2;

/** Sends events by the clock, as a hand does: it does not wait for the page to keep up. */
async function paced(count: number, gap: number, send: (index: number) => Promise<unknown>) {
  const start = performance.now();
  const sent = [];
  for (let index = 0; index < count; index++) {
    sent.push(send(index));
    await sleep(start + (index + 1) * gap - performance.now());
  }
  await Promise.all(sent);
}

export type Gestures = Awaited<ReturnType<typeof gesturesOn>>;

/** Real input on the timeline and the conversation, which the browser itself turns into events. */
export async function gesturesOn(page: Page) {
  const devTools = await page.context().newCDPSession(page);
  const chart = await page.locator('[data-chart]').boundingBox();
  const plot = page.locator('#plot rect');
  const left = chart.x + Number(await plot.getAttribute('x'));
  const width = Number(await plot.getAttribute('width'));
  // On the axis, where there is no mark to open.
  const y = chart.y + chart.height - 10;
  const middle = { x: left + width / 2, y: chart.y + chart.height / 2 };
  const pane = await page.getByRole('region', { name: 'Transcript' }).boundingBox();
  const text = { x: pane.x + pane.width / 2, y: pane.y + pane.height / 2 };
  const wheel = (count: number, turn: { deltaX: number; deltaY: number; modifiers?: number }, at = middle) =>
    paced(count, EVENT_MS, () =>
      devTools.send('Input.dispatchMouseEvent', { type: 'mouseWheel', ...at, ...turn }),
    );

  return {
    /** From the first step to the last, and back. */
    async drag(count: number) {
      await page.mouse.move(left + 2, y);
      await page.mouse.down();
      await paced(count + 1, EVENT_MS, (index) => {
        const x = left + width * (1 - Math.abs(1 - (2 * index) / count));
        return devTools.send('Input.dispatchMouseEvent', { type: 'mouseMoved', x, y, button: 'left' });
      });
      await page.mouse.up();
    },
    async hold(key: string, count: number) {
      await paced(count, REPEAT_MS, (index) =>
        devTools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key, autoRepeat: index > 0 }),
      );
      await devTools.send('Input.dispatchKeyEvent', { type: 'keyUp', key });
    },
    zoom: (count: number, deltaY: number) => wheel(count, { deltaX: 0, deltaY, modifiers: CONTROL_KEY }),
    read: (count: number, deltaY: number) => wheel(count, { deltaX: 0, deltaY }, text),
    pan: (count: number, deltaX: number) => wheel(count, { deltaX, deltaY: 0 }),
  };
}
