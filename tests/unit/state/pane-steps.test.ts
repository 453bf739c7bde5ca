import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { usePaneSteps } from '@/lib/state/pane-steps';
import { goToStep, select, useViewStore } from '@/lib/state/view-store';

let lateBy = 0;
const shown = () => Object.values(usePaneSteps.getState());
const nextFrame = () => vi.advanceTimersByTime(16);

vi.useFakeTimers({ toFake: ['performance', 'setTimeout'] });
beforeEach(() => {
  lateBy = 0;
  vi.stubGlobal('requestAnimationFrame', (callback: FrameRequestCallback) =>
    setTimeout(() => callback(performance.now() - lateBy), 16),
  );
  useViewStore.setState({ lastStep: 100 });
});
afterEach(() => void vi.advanceTimersByTime(1000));

test('one move reaches every pane at once', () => {
  goToStep(40);
  expect(shown()).toEqual([40, 40, 40]);
});

test('in a drag the panes take turns, and all end at the playhead', () => {
  for (let step = 1; step <= 9; step++) {
    goToStep(step);
    nextFrame();
  }
  expect(shown().toSorted()).toEqual([7, 8, 9]);
  nextFrame();
  nextFrame();
  expect(shown()).toEqual([9, 9, 9]);
  expect(vi.getTimerCount()).toBe(0);
});

test('a selection does not wait for its turn', () => {
  goToStep(10);
  select({ type: 'step' }, 20);
  expect(shown()).toEqual([20, 20, 20]);
});

test('late frames put a turn off, but not for ever', () => {
  lateBy = 10;
  goToStep(1);
  goToStep(2);
  nextFrame();
  expect(shown()).toEqual([1, 1, 1]);
  for (let frame = 0; frame < 11; frame++) nextFrame();
  expect(shown()).toEqual([2, 2, 2]);
});
