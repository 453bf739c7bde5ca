import type { Page } from '@playwright/test';
import type { Frame } from './frame-recorder';
import type { Gestures } from './gestures';

const REPLAY_MS = 3000;

export interface Trial {
  name: string;
  /** Pressed beforehand, on the whole session with the playhead in its middle. Each `w` zooms in by 1.5. */
  keys?: string;
  act(hands: Gestures, page: Page): Promise<unknown>;
  /** What has to change, and the values between which it has to pass, or the trial did nothing. */
  moves: [figure: Exclude<keyof Frame, 'interval'>, from: number, to: number];
}

async function replay(_: Gestures, page: Page) {
  await page.keyboard.press('Space');
  await page.waitForTimeout(REPLAY_MS);
  await page.keyboard.press('Space');
}

/** For a session of 10,000 steps. */
export const TRIALS: Trial[] = [
  {
    name: 'Drag the playhead to the end and back',
    act: (hands) => hands.drag(240),
    moves: ['step', 50, 9950],
  },
  { name: 'Hold an arrow key', act: (hands) => hands.hold('ArrowRight', 90), moves: ['step', 5020, 5070] },
  {
    name: 'Zoom by wheel to 30 steps and back',
    act: (hands) => hands.zoom(120, -14.5).then(() => hands.zoom(120, 14.5)),
    moves: ['stepsShown', 36, 9900],
  },
  {
    name: 'Zoom by keys to 23 steps and back, 3 times',
    async act(hands) {
      for (const key of 'wswsws') await hands.hold(key, 15);
    },
    moves: ['stepsShown', 36, 9900],
  },
  {
    name: 'Pan by wheel, with 1,300 steps showing',
    keys: 'wwwww',
    act: (hands) => hands.pan(180, 18),
    moves: ['firstShown', 4500, 7500],
  },
  {
    name: 'Scroll the conversation down, 2,400 pixels a second',
    act: (hands) => hands.read(240, 40),
    moves: ['scrolled', 500, 8000],
  },
  {
    name: 'Scroll the conversation up, 2,400 pixels a second',
    act: (hands) => hands.read(240, -40),
    moves: ['scrolled', -3000, -500],
  },
  { name: 'Replay at 16×', act: replay, moves: ['step', 5020, 5090] },
  {
    name: 'Replay at 16×, with 260 steps moving along',
    keys: 'wwwwwwwwwaaa',
    act: replay,
    moves: ['firstShown', 4760, 4830],
  },
];

export async function prepare(page: Page, { keys = '' }: Trial) {
  await page.keyboard.press('0');
  const chart = page.locator('[data-chart]');
  const plot = page.locator('#plot rect');
  const [left, width] = await Promise.all(
    ['x', 'width'].map(async (name) => Number(await plot.getAttribute(name))),
  );
  await chart.click({ position: { x: left + width / 2 - 2, y: (await chart.boundingBox()).height - 10 } });
  for (const key of keys) await page.keyboard.press(key);
}
