import type { ChangeEvent, ComponentProps, ReactNode } from 'react';
import type { TermName } from '@/lib/core/text/glossary';
import styles from './controls.module.css';
import { Link } from './link';
import { Term } from './term';

type Look = 'primary' | 'warn' | 'quiet' | 'icon' | 'large';

const buttonClass = (looks: Look[] = []): string =>
  [styles.button, ...looks.map((look) => styles[look])].join(' ');

export function Button({ looks, ...props }: ComponentProps<'button'> & { looks?: Look[] }): ReactNode {
  return <button type="button" className={buttonClass(looks)} {...props} />;
}

export function IconButton({
  label,
  quiet,
  ...props
}: ComponentProps<'button'> & { label: string; quiet?: boolean }): ReactNode {
  return <Button looks={quiet ? ['icon', 'quiet'] : ['icon']} aria-label={label} title={label} {...props} />;
}

export function ButtonLink({ looks, ...props }: ComponentProps<typeof Link> & { looks?: Look[] }): ReactNode {
  return <Link className={buttonClass(looks)} {...props} />;
}

/** A button that reads as part of a sentence. */
export function TextButton(props: ComponentProps<'button'>): ReactNode {
  return <button type="button" className={styles.link} {...props} />;
}

/** A control's own props, with an `onChange` that is given the new value and not the event. */
export type ControlProps<Tag extends 'input' | 'textarea' | 'select', Value = string> = Omit<
  ComponentProps<Tag>,
  'onChange'
> & { onChange?(value: Value): void };

export function Input({ onChange, ...props }: ControlProps<'input'>): ReactNode {
  const change = ({ target }: ChangeEvent<HTMLInputElement>): void => onChange?.(target.value);
  return (
    <input className={styles.input} autoComplete="off" spellCheck={false} {...props} onChange={change} />
  );
}

export function TextArea({ onChange, ...props }: ControlProps<'textarea'>): ReactNode {
  return <textarea className={styles.input} {...props} onChange={({ target }) => onChange?.(target.value)} />;
}

export function Switch({
  label,
  title,
  checked,
  onChange,
}: {
  label: ReactNode;
  title?: string;
  checked: boolean;
  onChange(checked: boolean): void;
}): ReactNode {
  return (
    <label className={styles.switch} title={title}>
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.target.checked)} />
      {label}
    </label>
  );
}

interface SelectProps<Value> extends ControlProps<'select', Value> {
  /** They follow any children. A plain text is both the value and the label. */
  options?: readonly (Value | [value: Value, label: string])[];
}

export function Select<Value extends string = string>({
  options = [],
  children,
  onChange,
  ...props
}: SelectProps<Value>): ReactNode {
  return (
    <select className={styles.input} {...props} onChange={({ target }) => onChange?.(target.value as Value)}>
      {children}
      {options.map((option) => {
        const [value, label] = typeof option === 'string' ? [option, option] : option;
        return (
          <option key={value} value={value}>
            {label}
          </option>
        );
      })}
    </select>
  );
}

export function Field({
  label,
  term,
  grow,
  children,
}: {
  label: string;
  /** The term whose definition the label shows. */
  term?: TermName;
  grow?: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <label className={styles.field} style={grow ? { flex: '1 1 160px' } : undefined}>
      <span>{term ? <Term name={term}>{label}</Term> : label}</span>
      {children}
    </label>
  );
}

export function Badge({
  tone,
  children,
}: {
  tone?: 'pointer' | 'bad' | 'warn';
  children: ReactNode;
}): ReactNode {
  return (
    <span className={styles.badge} data-tone={tone}>
      {children}
    </span>
  );
}
