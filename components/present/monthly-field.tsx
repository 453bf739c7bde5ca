import { useState, type ReactNode } from 'react';
import { formatInteger } from '@/lib/core/text/format';
import { parseDecimal, parseWhole } from '@/lib/core/text/numbers';
import styles from './present.module.css';

interface MonthlyFieldProps {
  label: string;
  hint?: string;
  value?: number;
  /** Gets undefined while the field is empty or holds no number, so that no figure rests on an earlier one. */
  onChange(value?: number): void;
}

/** Takes an amount as a bill prints it, such as "$2,000" or "1,234.56", and rounds it to a whole number. */
function amountIn(text: string): number {
  const bare = text.replace(/^\s*\$|\$\s*$/, '').trim();
  const [, whole = bare, cents = '0'] = /^(.+)[.,](\d{1,2})$/.exec(bare) ?? [];
  return Math.round(parseWhole(whole) + parseDecimal(`0.${cents}`));
}

export function MonthlyField({ label, hint, value, onChange }: MonthlyFieldProps): ReactNode {
  const [typed, setTyped] = useState(value === undefined ? '' : formatInteger(value));
  const isValid = typed.trim() === '' || amountIn(typed) >= 0;
  function type(text: string): void {
    setTyped(text);
    onChange(amountIn(text) >= 0 ? amountIn(text) : undefined);
  }
  return (
    <div className={styles.form}>
      <label>
        {label}
        <input
          inputMode="decimal"
          autoComplete="off"
          aria-invalid={!isValid}
          value={typed}
          onChange={({ target }) => type(target.value)}
          onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
        />
      </label>
      {isValid ? <small>{hint}</small> : <p role="alert">Type a number, such as 2,000.</p>}
    </div>
  );
}
