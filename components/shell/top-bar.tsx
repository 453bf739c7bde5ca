import { Menu, Waves } from 'lucide-react';
import { useId, useRef, type FocusEvent, type KeyboardEvent, type ReactNode } from 'react';
import { Link } from '../ui/link';
import styles from './top-bar.module.css';

const PLACES = {
  Sessions: '/',
  Spend: '/spend/',
  Lessons: '/lessons/',
  'Be the model': '/play/',
  Compare: '/compare/',
  Matrix: '/matrix/',
  'Digest lab': '/digest/',
  Settings: '/settings/',
};

type Place = keyof typeof PLACES;

export function TopBar({ place, children }: { place: Place; children?: ReactNode }): ReactNode {
  return (
    <header className={styles.bar}>
      <Link href="/" className={styles.brand}>
        <Waves size={17} strokeWidth={2.4} />
        Spillway
      </Link>
      <Places place={place} />
      {children && <div className={styles.actions}>{children}</div>}
    </header>
  );
}

/** One list of links: in a row where there is room, and else in a popover under a button. */
function Places({ place }: { place: Place }): ReactNode {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const close = (): void => list.current?.hidePopover();
  function closeOnLeaving({ currentTarget, relatedTarget }: FocusEvent): void {
    if (relatedTarget && !currentTarget.contains(relatedTarget)) close();
  }
  function keepKeys(event: KeyboardEvent): void {
    // Otherwise the page's shortcuts would handle Escape, and the list would stay open.
    if (list.current?.matches(':popover-open')) event.stopPropagation();
  }
  return (
    <nav className={styles.places} aria-label="Main" onBlur={closeOnLeaving} onKeyDown={keepKeys}>
      <button type="button" popoverTarget={id} aria-label={`Menu: ${place}`}>
        <Menu size={15} />
        <span>{place}</span>
      </button>
      <div ref={list} id={id} popover="auto" className={styles.list}>
        {Object.entries(PLACES).map(([name, href]) => (
          <Link key={name} href={href} aria-current={name === place ? 'page' : undefined} onClick={close}>
            {name}
          </Link>
        ))}
      </div>
    </nav>
  );
}
