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

let askedOf: string | undefined;
let askedAt = -Infinity;
let timer: ReturnType<typeof setTimeout> | undefined;

export function refreshFindings(): void {
  clearTimeout(timer);
  const { id, session, activity, revision } = useSessionStore.getState();
  if (activity !== 'watching' || id !== askedOf) useFindings.setState({}, true);
  if (!id || !session || activity === 'running') return;
  const settle = (state: { findings?: Finding[]; error?: string }): void => {
    const now = useSessionStore.getState();
    if (now.revision === revision || (now.activity === 'watching' && now.id === id))
      useFindings.setState({ id, ...state }, true);
  };
  const wait = activity === 'watching' && id === askedOf ? askedAt + GROWING_MS - performance.now() : 0;
  timer = setTimeout(
    () => {
      [askedOf, askedAt] = [id, performance.now()];
      callEngine('findings', id).then(
        (findings) => settle({ findings }),
        (error: unknown) =>
          error instanceof Error && error.name !== 'AbortError' && settle({ error: messageOf(error) }),
      );
    },
    Math.max(SETTLE_MS, wait),
  );
}
