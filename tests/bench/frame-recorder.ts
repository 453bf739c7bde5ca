import type { Page } from '@playwright/test';

export interface Frame {
  /** Until the next frame began, in ms. */
  interval: number;
  step: number;
  /** Read from the axis as it is drawn. */
  firstShown: number;
  stepsShown: number;
  /** How far the conversation has scrolled since the recording began, in pixels. */
  scrolled: number;
}

export interface Recording {
  /** Only those that showed something new: an idle frame is always on time, and would flatter the figures. */
  frames: Frame[];
  /** The browser reports only tasks of 50 ms or more. */
  longTasks: number[];
}

/** In the page: the long tasks since the last call. */
declare function takeLongTasks(): number[];

export const watchLongTasks = (page: Page) =>
  page.addInitScript(`{
    // tsx wraps named functions in a helper, which the page does not have.
    globalThis.__name = (target) => target;
    const tasks = [];
    const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries()));
    observer.observe({ type: 'longtask' });
    globalThis.takeLongTasks = () => [...tasks.splice(0), ...observer.takeRecords()].map((task) => task.duration);
  }`);

/** The longest task from `open` until the findings are in, which come last. It waits in the page, at little cost. */
export async function whenOpen(page: Page, open: () => Promise<unknown>) {
  await page.evaluate(() => takeLongTasks());
  await open();
  return page.evaluate(async () => {
    while (!/\d+ findings?|No warnings/.test(document.querySelector('header')?.textContent)) {
      const error = document.querySelector('main [role=alert]');
      if (error) throw new Error(error.textContent);
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    return Math.max(0, ...takeLongTasks());
  });
}

/** Runs in the page. It reads attributes only, so it forces no layout. */
function startRecording() {
  const frames: Frame[] = [];
  takeLongTasks();
  const chart = document.querySelector('[data-chart]');
  const slider = chart.querySelector('[role=slider]');
  const plot = chart.querySelector('#plot rect');
  const scene = chart.querySelector('[role=img]');
  const reader = document.querySelector('ul[aria-label=Transcript]').parentElement;
  const startedAt = reader.scrollTop;
  let scrolled = 0;
  // Only under the wheel: a jump to the playhead is no frame of scrolling.
  const watching = new AbortController();
  const watch = () =>
    reader.addEventListener('scroll', () => (scrolled = reader.scrollTop - startedAt), watching);
  reader.addEventListener('wheel', watch, { once: true, passive: true, signal: watching.signal });
  function view() {
    const ticks = [...scene.querySelectorAll(':scope > text[text-anchor=middle]')];
    const [first, last] = [ticks[0], ticks.at(-1)].map((tick) => ({
      step: Number(tick.textContent.replaceAll(',', '')),
      x: Number(tick.getAttribute('x')),
    }));
    const stepsPerPixel = (last.step - first.step) / (last.x - first.x);
    return {
      scrolled,
      step: Number(slider.getAttribute('aria-valuenow')),
      firstShown: first.step - (first.x - Number(plot.getAttribute('x'))) * stepsPerPixel,
      stepsShown: Number(plot.getAttribute('width')) * stepsPerPixel,
    };
  }

  let before = { time: performance.now(), view: view(), isNew: false };
  let request = requestAnimationFrame(function onFrame(time) {
    const now = view();
    const isNew = JSON.stringify(now) !== JSON.stringify(before.view);
    // A change is worked out before its frame and painted after it, so it can delay either side.
    if (isNew || before.isNew) frames.push({ ...now, interval: time - before.time });
    before = { time, view: now, isNew };
    request = requestAnimationFrame(onFrame);
  });
  return () => {
    cancelAnimationFrame(request);
    watching.abort();
    return { frames, longTasks: takeLongTasks() };
  };
}

export async function recordFrames(page: Page, act: () => Promise<unknown>): Promise<Recording> {
  const stop = await page.evaluateHandle(startRecording);
  await page.waitForTimeout(100);
  await act();
  await page.waitForTimeout(100);
  return stop.evaluate((finish) => finish());
}
