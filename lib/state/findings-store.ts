import { create } from 'zustand';
import type { Finding } from '../analysis/findings/finding';
import { messageOf } from '../core/text/errors';
import { callEngine } from '../hosts/workers/engine-client';
import { useSessionStore } from './session-store';

/** Findings wait this long, so that the engine's one thread first serves what is on screen. */
const SETTLE_MS = 300;

/** The fields are unset during a run, and while the findings are being computed. */
export const useFindings = create<{ id?: string; findings?: Finding[]; error?: string }>(() => ({}));

/** Findings read the whole session, so for one that keeps growing they are refreshed only this often. */
const GROWING_MS = 5000;
/** A long session waits this many times as long as its findings took, so that they use a small share of the time. */
const REST_RATIO = 20;

let askedOf: string | undefined;
let askedAt = -Infinity;
/** Undefined while they are being computed. */
let tookMs: number | undefined = 0;
let isStale = false;
let timer: ReturnType<typeof setTimeout> | undefined;

export function refreshFindings(): void {
  clearTimeout(timer);
  const { id, session, activity, revision } = useSessionStore.getState();
  if (activity !== 'watching' || id !== askedOf) useFindings.setState({}, true);
  if (!id || !session || activity === 'running') return;
  const isGrowing = activity === 'watching' && id === askedOf;
  isStale = isGrowing && tookMs === undefined;
  if (isStale) return;
  const settle = (state: { findings?: Finding[]; error?: string }): void => {
    const now = useSessionStore.getState();
    if (now.revision === revision || (now.activity === 'watching' && now.id === id))
      useFindings.setState({ id, ...state }, true);
  };
  const wait = isGrowing ? askedAt + Math.max(GROWING_MS, tookMs! * REST_RATIO) - performance.now() : 0;
  timer = setTimeout(
    () => {
      [askedOf, askedAt, tookMs] = [id, performance.now(), undefined];
      void callEngine('findings', id)
        .then(
          (findings) => settle({ findings }),
          (error: unknown) =>
            error instanceof Error && error.name !== 'AbortError' && settle({ error: messageOf(error) }),
        )
        .finally(() => {
          tookMs = performance.now() - askedAt;
          if (isStale) refreshFindings();
        });
    },
    Math.max(SETTLE_MS, wait),
  );
}
