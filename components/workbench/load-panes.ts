import { pause } from '@/lib/payload/pause';

/** Fetches the panes' code while a session opens: in two parts, as all of it takes too long to start in one task. */
export async function loadPanes(): Promise<typeof import('./panes')> {
  await import('../timeline/timeline');
  await pause();
  return import('./panes');
}
