import { Bug, GraduationCap, Presentation, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { RECORDINGS } from '@/lib/demo/recordings';
import { PRESENTATION_URL } from '@/lib/state/compare-location';
import { openRecording } from '@/lib/state/drop-store';
import { FileButton } from '../shell/file-button';
import { useGoToSession, useOpenFiles } from '../shell/use-open-files';
import { Button, ButtonLink } from '../ui/controls';
import styles from './start.module.css';

export function UseCases(): ReactNode {
  const goToSession = useGoToSession();
  const openFiles = useOpenFiles();
  return (
    <div className={styles.ways}>
      <UseCase
        icon={Bug}
        title="Debug a transcript"
        text="See why an agent forgot a fact, which results cost most, and what another policy would save and lose."
      >
        <FileButton takes="files" onPick={openFiles}>
          Open yours
        </FileButton>
        <Button onClick={() => goToSession(openRecording(RECORDINGS[0].file))}>Open a recording</Button>
      </UseCase>
      <UseCase
        icon={GraduationCap}
        title="Learn"
        text="Ten short lessons on real runs: predict, run, change one thing. Or take the model’s place, and see only what it sees."
      >
        <ButtonLink href="/lessons/">Take a lesson</ButtonLink>
        <ButtonLink href="/play/">Play the model</ButtonLink>
      </UseCase>
      <UseCase
        icon={Presentation}
        title="Show"
        text="One task under three policies, full screen, in 90 seconds. It ends on a monthly cost, and the room can keep a report."
      >
        <ButtonLink href={PRESENTATION_URL}>Present</ButtonLink>
        <ButtonLink href="/compare/">Choose what to compare</ButtonLink>
      </UseCase>
    </div>
  );
}

interface UseCaseProps {
  icon: LucideIcon;
  title: string;
  text: string;
  children: ReactNode;
}

function UseCase({ icon: Icon, title, text, children }: UseCaseProps): ReactNode {
  return (
    <section className={styles.card} aria-label={title}>
      <h2>
        <Icon size={18} /> {title}
      </h2>
      <p className="muted">{text}</p>
      <div className={styles.buttons}>{children}</div>
    </section>
  );
}
