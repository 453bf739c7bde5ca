import { ArrowLeft, Maximize2, Minimize2 } from 'lucide-react';
import { Tabs } from 'radix-ui';
import {
  createContext,
  Fragment,
  use,
  useState,
  type ComponentProps,
  type FocusEvent,
  type KeyboardEvent,
  type ReactNode,
} from 'react';
import type { TermName } from '@/lib/core/text/glossary';
import { IconButton } from './controls';
import styles from './pane.module.css';
import { Term } from './term';

/** The way back to the overview, for a pane that shows a selection in its place. */
export const PaneBack = createContext<(() => void) | undefined>(undefined);

interface PaneProps {
  /** The region's accessible name, and its title unless it has another. */
  name: string;
  title?: ReactNode;
  hint?: ReactNode;
  actions?: ReactNode;
  /** Stays in view under every tab, and takes no room while it is empty. */
  below?: ReactNode;
  footer?: ReactNode;
  /** Offers to fill the screen. */
  canEnlarge?: boolean;
  /** When this changes, something has opened elsewhere, which an enlarged pane would hide. */
  shrinksOn?: unknown;
}

function Frame({
  name,
  title,
  hint,
  actions,
  below,
  footer,
  canEnlarge,
  shrinksOn,
  children,
}: PaneProps & { children: ReactNode }): ReactNode {
  const [enlarged, setEnlargedOn] = useState<{ on: unknown }>();
  const isEnlarged = !!enlarged && enlarged.on === shrinksOn;
  const setEnlarged = (is: boolean): void => setEnlargedOn(is ? { on: shrinksOn } : undefined);
  const goBack = use(PaneBack);
  function shrinkOnEscape(event: KeyboardEvent): void {
    if (!isEnlarged || event.key !== 'Escape' || (event.target as Element).closest('dialog[open]')) return;
    event.stopPropagation();
    setEnlarged(false);
  }
  // Shrinks when the focus leaves, or the focused control would be hidden behind this pane.
  function shrinkOnLeaving({ currentTarget, relatedTarget }: FocusEvent): void {
    if (relatedTarget && !currentTarget.contains(relatedTarget)) setEnlarged(false);
  }
  return (
    <section
      className={styles.pane}
      aria-label={name}
      data-enlarged={isEnlarged || undefined}
      onKeyDown={shrinkOnEscape}
      onBlur={shrinkOnLeaving}
    >
      <header className={styles.header}>
        {goBack && canEnlarge && (
          <span className={styles.back}>
            <IconButton quiet label="Back to the overview" onClick={goBack}>
              <ArrowLeft />
            </IconButton>
          </span>
        )}
        <h2>
          {title ?? name}
          {hint && <small> {hint}</small>}
        </h2>
        {actions}
        {canEnlarge && (
          <span className={styles.enlarge}>
            <IconButton
              quiet
              label={isEnlarged ? 'Shrink' : 'Enlarge'}
              onClick={() => setEnlarged(!isEnlarged)}
            >
              {isEnlarged ? <Minimize2 /> : <Maximize2 />}
            </IconButton>
          </span>
        )}
      </header>
      {children}
      {below && <div className={styles.below}>{below}</div>}
      {footer && <footer className={styles.footer}>{footer}</footer>}
    </section>
  );
}

export function Pane({ children, ...frame }: PaneProps & { children: ReactNode }): ReactNode {
  return (
    <Frame {...frame}>
      <div className={styles.body} tabIndex={0}>
        {children}
      </div>
    </Frame>
  );
}

export interface Tab {
  name: string;
  content: ReactNode;
}

/** Whether tabs are too wide to share a narrow pane's header with its title and buttons. */
const areLong = (names: string[]): boolean => names.length > 3 || names.join('').length > 30;

export function TabList({ label, names }: { label: string; names: string[] }): ReactNode {
  return (
    <Tabs.List className={styles.tabs} aria-label={label} data-long={areLong(names) || undefined}>
      {names.map((name) => (
        <Tabs.Trigger key={name} value={tabValue(name)}>
          {name}
        </Tabs.Trigger>
      ))}
    </Tabs.List>
  );
}

/** Radix puts the value into element ids, which may not hold spaces. */
export const tabValue = (name: string): string => name.replaceAll(' ', '-');

export function TabbedPane({
  tabs,
  firstTab,
  ...frame
}: PaneProps & { tabs: (Tab | false | undefined)[]; firstTab?: string }): ReactNode {
  const shown = tabs.filter((tab) => !!tab);
  const [value, setValue] = useState(tabValue(firstTab ?? shown[0].name));
  const actions = (
    <>
      <TabList label={`${frame.name} views`} names={shown.map(({ name }) => name)} />
      {frame.actions}
    </>
  );
  return (
    <Tabs.Root value={value} onValueChange={setValue} style={{ display: 'contents' }}>
      <Frame {...frame} actions={actions}>
        {shown.map(({ name, content }) => (
          <Tabs.Content key={name} value={tabValue(name)} className={styles.body}>
            {content}
          </Tabs.Content>
        ))}
      </Frame>
    </Tabs.Root>
  );
}

export function Stack({ children }: { children: ReactNode }): ReactNode {
  return <div className={styles.stack}>{children}</div>;
}

export function Toolbar(props: ComponentProps<'form'>): ReactNode {
  return (
    <form
      className={styles.toolbar}
      {...props}
      onSubmit={(event) => {
        event.preventDefault();
        props.onSubmit?.(event);
      }}
    />
  );
}

export type Fact = [label: string, value: ReactNode, term?: TermName];

export function Facts({ title, facts }: { title?: string; facts: (Fact | false | undefined)[] }): ReactNode {
  return (
    <div>
      {title && <h3>{title}</h3>}
      <dl className={styles.facts}>
        {facts
          .filter((fact) => !!fact)
          .map(([label, value, term]) => (
            <Fragment key={label}>
              <dt>{term ? <Term name={term}>{label}</Term> : label}</dt>
              <dd>{value}</dd>
            </Fragment>
          ))}
      </dl>
    </div>
  );
}
