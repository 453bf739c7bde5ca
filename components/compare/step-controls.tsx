import { Pause, Play } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { formatInteger } from '@/lib/core/text/format';
import { Button } from '../ui/controls';
import { Term } from '../ui/term';
import styles from './compare.module.css';

const STEP_MS = 350;

export interface StepProps {
  step: number;
  lastStep: number;
  onStep(step: number): void;
}

export function StepControls({ step, lastStep, onStep }: StepProps): ReactNode {
  const [isStarted, setStarted] = useState(false);
  const isPlaying = isStarted && step < lastStep;
  useEffect(() => {
    if (!isPlaying) return;
    const timer = setTimeout(() => {
      onStep(step + 1);
      if (step + 1 === lastStep) setStarted(false);
    }, STEP_MS);
    return () => clearTimeout(timer);
  }, [isPlaying, step, lastStep, onStep]);

  function toggle(): void {
    if (step >= lastStep) onStep(1);
    setStarted(!isPlaying);
  }
  return (
    <>
      <Button data-plays style={{ width: 86 }} onClick={toggle}>
        {isPlaying ? <Pause fill="currentColor" /> : <Play fill="currentColor" />}
        {isPlaying ? 'Pause' : 'Replay'}
      </Button>
      <input
        type="range"
        aria-label="Step"
        min={1}
        max={lastStep}
        value={step}
        onChange={({ target }) => {
          setStarted(false);
          onStep(target.valueAsNumber);
        }}
      />
      <span className={styles.position}>
        <Term name="step">Step</Term> {formatInteger(step)} of {formatInteger(lastStep)}
      </span>
    </>
  );
}
