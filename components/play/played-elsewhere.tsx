import { useEffect, type ReactNode } from 'react';
import { watchKeeping } from '@/lib/state/keeping';
import { ButtonLink } from '../ui/controls';
import { Notice } from '../ui/feedback';
import styles from './play.module.css';

/** Waits for the tab that has the game. Just after a reload, that is this tab's own last page. */
export function PlayedElsewhere({ id }: { id: string }): ReactNode {
  useEffect(() => watchKeeping(id), [id]);
  return (
    <main className={styles.intro}>
      <h1>Be the model</h1>
      <Notice>Another tab has this game open. Go on there, or close it and the game goes on here.</Notice>
      <div className={styles.ways}>
        <ButtonLink href="/play/">New game</ButtonLink>
      </div>
    </main>
  );
}
