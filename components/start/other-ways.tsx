import { Clapperboard, FileQuestion, History, MessageCircle, Presentation } from 'lucide-react';
import type { ReactNode } from 'react';
import { PRESENTATION_URL } from '@/lib/state/compare-location';
import { attach } from '@/lib/state/drop-store';
import { FileButton } from '../shell/file-button';
import { useOpenFiles } from '../shell/use-open-files';
import { Button, ButtonLink } from '../ui/controls';
import styles from './start.module.css';

export function OtherWays(): ReactNode {
  const openFiles = useOpenFiles();
  return (
    <div className={styles.others} role="group" aria-label="Other things to do">
      <FileButton takes="files" looks={['quiet']} onPick={openFiles}>
        <FileQuestion /> Ask about a file of mine
      </FileButton>
      <Button looks={['quiet']} onClick={() => attach([])}>
        <MessageCircle /> Start a chat
      </Button>
      <ButtonLink looks={['quiet']} href="/scenarios/#recordings">
        <Clapperboard /> See a real model’s runs
      </ButtonLink>
      <ButtonLink looks={['quiet']} href={PRESENTATION_URL}>
        <Presentation /> Present Spillway in 90 seconds
      </ButtonLink>
      <ButtonLink looks={['quiet']} href="#sessions">
        <History /> My saved sessions
      </ButtonLink>
    </div>
  );
}
