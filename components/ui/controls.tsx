import type { ComponentProps, ReactNode } from 'react';
import styles from './controls.module.css';
import { Link } from './link';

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

export function Input(props: ComponentProps<'input'>): ReactNode {
  return <input className={styles.input} autoComplete="off" spellCheck={false} {...props} />;
}

export function TextArea(props: ComponentProps<'textarea'>): ReactNode {
  return <textarea className={styles.input} {...props} />;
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

export function Select(props: ComponentProps<'select'>): ReactNode {
  return <select className={styles.input} {...props} />;
}

export function Field({
  label,
  grow,
  children,
}: {
  label: string;
  grow?: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <label className={styles.field} style={grow ? { flex: '1 1 160px' } : undefined}>
      <span>{label}</span>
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
