import type { ReactNode } from 'react';
import { arrivalThreshold } from '@/lib/core/policy/arrival-threshold';
import type { Policy } from '@/lib/agent/policy';
import { Switch } from '../ui/controls';
import { Explained } from '../ui/explained';
import {
  inTokens,
  knobName,
  READERS,
  ruleOf,
  STAGES,
  THRESHOLD,
  thresholdScale,
  useKnobs,
  type SliderRange,
  type Stage,
} from './knobs';
import styles from './policy.module.css';

interface ControlsProps {
  policy: Policy;
  budget: number;
  onChange(policy: Policy): void;
}

export function PolicyControls(props: ControlsProps): ReactNode {
  const { policy, budget, onChange } = props;
  const [, turn] = useKnobs(policy, budget, onChange);
  return (
    <div>
      {STAGES.map((stage) => (
        <StageControls key={stage.label} stage={stage} {...props} />
      ))}
      <div className={styles.stage}>
        <Switch
          label="Let the model read stored results back"
          checked={policy.readers.length > 0}
          onChange={(isOn) => turn(READERS, isOn)}
        />
      </div>
    </div>
  );
}

function StageControls({ stage, policy, budget, onChange }: ControlsProps & { stage: Stage }): ReactNode {
  const [knobs, turn] = useKnobs(policy, budget, onChange);
  const { stops } = thresholdScale(knobs, budget);
  const rule = ruleOf(policy, stage);
  const threshold = stage.types.includes('offload') ? arrivalThreshold(policy, budget) : undefined;
  return (
    <div className={styles.stage} role="group" aria-label={stage.label}>
      <Switch label={stage.label} checked={!!rule} onChange={(isOn) => turn(stage.label, isOn)} />
      {threshold !== undefined && (
        <Slider
          label="Threshold"
          about="A result of more tokens than this counts as large."
          range={{ min: 0, max: stops.length - 1, step: 1, format: () => inTokens(threshold) }}
          value={Math.max(
            0,
            stops.findLastIndex((stop) => stop <= threshold),
          )}
          onChange={(index) => turn(THRESHOLD, stops[index])}
        />
      )}
      {stage.knobs.map(({ field, label, about, range }) => {
        const value = (rule as Record<string, unknown> | undefined)?.[field];
        if (!rule || value === undefined) return null;
        const change = (changed: number | boolean): void => turn(knobName(stage, field), changed);
        return range ? (
          <Slider
            key={field}
            label={label}
            about={about}
            range={range}
            value={Number(value)}
            onChange={change}
          />
        ) : (
          <Switch key={field} label={label} checked={!!value} onChange={change} />
        );
      })}
    </div>
  );
}

function Slider({
  label,
  about,
  range: { format, ...range },
  value,
  onChange,
}: {
  label: string;
  about?: string;
  range: SliderRange;
  value: number;
  onChange(value: number): void;
}): ReactNode {
  return (
    <div className={styles.slider}>
      <span>{about ? <Explained text={about}>{label}</Explained> : label}</span>
      <input
        type="range"
        {...range}
        value={value}
        aria-label={label}
        aria-valuetext={format(value)}
        onChange={(event) => onChange(event.target.valueAsNumber)}
      />
      <span>{format(value)}</span>
    </div>
  );
}
