import type { ReactNode } from 'react';
import { Button, ButtonLink } from '../ui/controls';
import { Empty } from '../ui/feedback';
import styles from '../workbench/workbench.module.css';
import { gameUrl } from './game-url';

/** Stands in for the workbench while a game is unfinished. */
export function SpoilerGuard({ id, onShow }: { id: string; onShow(): void }): ReactNode {
  return (
    <div className={styles.waiting}>
      <h1>This game is not finished</h1>
      <Empty>The workbench shows what the policy hid from you, and the answers.</Empty>
      <ButtonLink looks={['primary']} href={gameUrl(id)}>
        Go back to the game
      </ButtonLink>
      <Button looks={['quiet']} onClick={onShow}>
        Show it anyway
      </Button>
    </div>
  );
}
