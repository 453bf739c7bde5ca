/**
 * Call before an action that may take a control off the page. If the focus goes with it, the nearest section that is
 * left gets it, so that the keyboard does not start again from the top.
 */
export function keepFocusNear(control: Element | null): void {
  if (!control || control === document.body) return;
  const ancestors: HTMLElement[] = [];
  for (let parent = control.parentElement; parent; parent = parent.parentElement) ancestors.push(parent);

  const observer = new MutationObserver(() => {
    if (control.isConnected) return;
    observer.disconnect();
    const left = ancestors.find((element) => element.checkVisibility());
    if (!left || document.activeElement !== document.body) return;
    const heir = left.closest('section') ?? left.querySelector('section') ?? left;
    if (!heir.hasAttribute('tabindex')) heir.tabIndex = -1;
    heir.focus({ preventScroll: true });
  });
  observer.observe(document.body, { childList: true, subtree: true });
  addEventListener('pointerdown', () => observer.disconnect(), { once: true });
  addEventListener('keydown', () => observer.disconnect(), { once: true, capture: true });
}
