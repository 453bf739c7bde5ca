import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { usePaneSteps } from '@/lib/state/pane-steps';
import { goToStep, select, useViewStore } from '@/lib/state/view-store';

const shown = () => Object.values(usePaneSteps.getState());
const nextFrame = () => vi.advanceTimersByTime(16);

vi.useFakeTimers({ toFake: ['performance', 'setTimeout'] });
beforeEach(() => {
  vi.stubGlobal('requestAnimationFrame', (callback: () => void) => setTimeout(callback, 16));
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
