import { pause } from '@/lib/payload/pause';

/** Each builds on the one before. Together they take too long to start for one task. */
const FOUNDATIONS = [
  () => import('@/lib/session/blocks'),
  () => import('@/lib/policy/policy'),
  () => import('../timeline/timeline'),
];

/** Fetches the panes' code while a session opens. */
export async function loadPanes(): Promise<typeof import('./panes')> {
  for (const load of FOUNDATIONS) await load().then(pause);
  return import('./panes');
}
