import { useId, type ReactNode } from 'react';
import type { Scope } from '@/lib/demo/lessons/values';
import { Words } from './lesson-text';
import styles from './lesson.module.css';

interface OptionsProps {
  legend: string;
  options: { label: string }[];
  scope?: Scope;
  chosen?: number;
  isLocked?: boolean;
  noteOf?(index: number): string | undefined;
  onChoose(index: number): void;
}

export function Options({
  legend,
  options,
  scope,
  chosen,
  isLocked,
  noteOf,
  onChoose,
}: OptionsProps): ReactNode {
  const name = useId();
  return (
    <fieldset className={styles.options} disabled={isLocked}>
      <legend>
        <Words text={legend} scope={scope} />
      </legend>
      {options.map(({ label }, index) => (
        <label key={index}>
          <input type="radio" name={name} checked={index === chosen} onChange={() => onChoose(index)} />
          <span>
            <Words text={label} scope={scope} />
          </span>
          <small>{noteOf?.(index)}</small>
        </label>
      ))}
    </fieldset>
  );
}
