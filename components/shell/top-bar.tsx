import { ChevronDown, Menu, Waves } from 'lucide-react';
import { useId, useRef, type FocusEvent, type KeyboardEvent, type ReactNode } from 'react';
import { Link } from '../ui/link';
import styles from './top-bar.module.css';

const MAIN_PLACES = {
  Sessions: '/',
  Scenarios: '/scenarios/',
  Lessons: '/lessons/',
  Spend: '/spend/',
  Settings: '/settings/',
};

const SPECIALIST_PLACES = {
  Compare: ['/compare/', 'Put runs side by side, and present them'],
  Matrix: ['/matrix/', 'Test many policies on many scenarios'],
  'Digest lab': ['/digest/', 'See what a model is told about a large file'],
  'Be the model': ['/play/', 'Solve a task, seeing only what a model sees'],
};

type Place = keyof typeof MAIN_PLACES | keyof typeof SPECIALIST_PLACES;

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

/** The main places are in a row, and the specialist ones in a popover. With no room for a row, one popover has all. */
function Places({ place }: { place: Place }): ReactNode {
  const [listId, moreId] = [useId(), useId()];
  const nav = useRef<HTMLElement>(null);
  const more = useRef<HTMLDivElement>(null);
  const opened = (): HTMLElement | null | undefined => nav.current?.querySelector(':popover-open');
  const close = (): void => opened()?.hidePopover();
  function closeOnLeaving({ currentTarget, relatedTarget }: FocusEvent): void {
    if (relatedTarget && !currentTarget.contains(relatedTarget)) close();
  }
  function keepKeys(event: KeyboardEvent): void {
    // Otherwise the page's shortcuts would handle Escape, and the list would stay open.
    if (opened()) event.stopPropagation();
  }
  const linkTo = (name: string, href: string, hint?: string): ReactNode => (
    <Link key={name} href={href} aria-current={name === place ? 'page' : undefined} onClick={close}>
      {name} {hint && <small>{hint}</small>}
    </Link>
  );
  return (
    <nav ref={nav} className={styles.places} aria-label="Main" onBlur={closeOnLeaving} onKeyDown={keepKeys}>
      <button type="button" popoverTarget={listId} aria-label={`Menu: ${place}`}>
        <Menu size={15} />
        <span>{place}</span>
      </button>
      <div id={listId} popover="auto" className={styles.list}>
        {Object.entries(MAIN_PLACES).map(([name, href]) => linkTo(name, href))}
        <button
          type="button"
          popoverTarget={moreId}
          aria-current={place in SPECIALIST_PLACES || undefined}
          onClick={({ currentTarget }) =>
            (more.current!.style.left = `${currentTarget.getBoundingClientRect().left}px`)
          }
        >
          More pages <ChevronDown size={14} />
        </button>
        <div ref={more} id={moreId} popover="auto" className={styles.more}>
          {Object.entries(SPECIALIST_PLACES).map(([name, [href, hint]]) => linkTo(name, href, hint))}
        </div>
      </div>
    </nav>
  );
}
