// A screen has dozens of explained words. Tab stops at the first in each region, and ↑ and ↓ reach the others.

const regionOf = (words: Element): Element | null => words.closest('section, dialog, main');

/** Words in a control or a picture answer only to the pointer, since neither may hold anything that takes the focus. */
const reachable = (): HTMLElement[] =>
  [...document.querySelectorAll<HTMLElement>('[data-explained]')].filter(
    (words) =>
      !words.closest('button, a, summary, [role=img], [aria-hidden=true]') && words.checkVisibility(),
  );

/** The explained words of the same region, these included. */
export const explainedBeside = (words: Element): HTMLElement[] =>
  reachable().filter((other) => regionOf(other) === regionOf(words));

let frame = 0;

/** Call it when explained words come or go. Many calls in one frame do the work once. */
export function placeTabStops(): void {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => {
    const seen = new Set<Element | null>();
    for (const words of reachable()) {
      const region = regionOf(words);
      words.tabIndex = seen.has(region) ? -1 : 0;
      seen.add(region);
    }
  });
}
