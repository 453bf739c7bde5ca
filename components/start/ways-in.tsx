import { FolderOpen, GraduationCap, MonitorPlay, Play, Terminal, type LucideIcon } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { DEFAULT_POLICY } from '@/lib/core/policy/preset-data';
import { INCIDENT_CARD } from '@/lib/demo/scenarios/catalogue';
import { sessionUrl } from '@/lib/state/location';
import { FileButton } from '../shell/file-button';
import { useOpenFiles } from '../shell/use-open-files';
import { Button, ButtonLink, TextButton } from '../ui/controls';
import { Link } from '../ui/link';
import { Term } from '../ui/term';
import styles from './start.module.css';
import { TranscriptLocations } from './transcript-locations';
import { WatchSteps } from './watch-steps';

const EXAMPLE_URL = sessionUrl({
  type: 'scenario',
  scenario: INCIDENT_CARD.id,
  policy: DEFAULT_POLICY,
  seed: 1,
});

/** The four things that people come for. */
export function WaysIn(): ReactNode {
  const openFiles = useOpenFiles();
  const [dialog, setDialog] = useState<'locations' | 'watch'>();
  const close = (): void => setDialog(undefined);
  return (
    <div className={styles.ways}>
      <Way icon={MonitorPlay} title="See it work">
        <p>
          Run the example in your browser, and click any step to read what the model was sent. Or try{' '}
          <Link href="/scenarios/">another scenario</Link>.
        </p>
        <ButtonLink href={EXAMPLE_URL} looks={['primary']}>
          <Play fill="currentColor" />
          Run the example
        </ButtonLink>
      </Way>
      <Way icon={FolderOpen} title="Open my transcripts">
        <p>
          Drop your agent’s <Term name="transcript">session files</Term> on this page, to see where it went
          wrong and what it cost.{' '}
          <TextButton onClick={() => setDialog('locations')}>Where are mine?</TextButton>
        </p>
        <FileButton takes="files" onPick={openFiles}>
          Choose files
        </FileButton>
        <FileButton takes="folder" onPick={openFiles}>
          Choose a folder
        </FileButton>
      </Way>
      <Way icon={Terminal} title="Watch my agent">
        <p>Start Claude Code, Codex or OpenCode through Spillway, and see its timeline grow as it works.</p>
        <Button onClick={() => setDialog('watch')}>Show me how</Button>
      </Way>
      <Way icon={GraduationCap} title="Learn">
        <p>Short, hands-on lessons on what a model can see, why agents forget, and what to do about it.</p>
        <ButtonLink href="/lessons/">Take a lesson</ButtonLink>
      </Way>
      {dialog === 'locations' && <TranscriptLocations onClose={close} />}
      {dialog === 'watch' && <WatchSteps onClose={close} />}
    </div>
  );
}

function Way({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children: ReactNode;
}): ReactNode {
  return (
    <section className={styles.way} aria-label={title}>
      <h2>
        <Icon size={18} /> {title}
      </h2>
      {children}
    </section>
  );
}
