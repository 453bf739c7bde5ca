'use client';

import type { ReactNode } from 'react';
import { useDropStore } from '@/lib/state/drop-store';
import { TopBar } from '../shell/top-bar';
import { WARMS_UP_ENGINE } from '../shell/warm-up';
import { lazyPart } from '../ui/lazy';
import { Example } from './example';
import { OtherWays } from './other-ways';
import { SavedSessions } from './saved-sessions';
import styles from './start.module.css';
import { StoredSessions } from './stored-sessions';
import { WaysIn } from './ways-in';

const Question = lazyPart(() => import('./question').then((part) => part.Question));

export function StartPage(): ReactNode {
  const isAsking = useDropStore((state) => state.isAsking);
  return (
    <>
      <TopBar place="Sessions" />
      <main className={styles.page} {...WARMS_UP_ENGINE}>
        <div className={styles.pitch}>
          <h1>An AI agent can only read so much at once.</h1>
          <p>
            An agent is an AI model that uses tools, such as reading files, to do a task. Give it too much,
            and it forgets things or stops. Spillway shows what your agent could see at every step, and sets
            huge results aside so that it can look up just the part it needs.
          </p>
          <small>
            You need no account or key. Your files stay on this computer, unless you connect a model or a tool
            that runs elsewhere.
          </small>
        </div>
        {isAsking ? <Question /> : <Example />}
        <WaysIn />
        <OtherWays />
        <div id="sessions" className={styles.lists}>
          <StoredSessions />
          <SavedSessions />
        </div>
      </main>
    </>
  );
}
