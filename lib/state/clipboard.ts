/** Call it straight after a click or a key press, since a browser lets a page copy only then. */
export async function copyText(text: string): Promise<void> {
  if (isSecureContext) return navigator.clipboard.writeText(text);

  // A page on plain HTTP has only the older way. Libraries for it select a hidden element, which a modal dialog forbids.
  function write(event: ClipboardEvent): void {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
    event.stopPropagation();
  }
  // With nothing selected, WebKit copies only if `beforecopy` is cancelled.
  const events = ['beforecopy', 'copy'] as 'copy'[];
  for (const name of events) addEventListener(name, write, { capture: true });
  const isCopied = document.execCommand('copy');
  for (const name of events) removeEventListener(name, write, { capture: true });
  if (!isCopied)
    throw new Error('The browser refused. Try again, or open Spillway at an address that starts with https.');
}
