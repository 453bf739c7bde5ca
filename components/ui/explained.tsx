'use client';

import {
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactNode,
  type SyntheticEvent,
} from 'react';
import { createPortal } from 'react-dom';
import styles from './explained.module.css';
import { explainedBeside, placeTabStops } from './explained-stops';
import { useWindowEvent } from './hooks';

/** A pointer that only passes over the words opens nothing. */
const HOVER_MS = 200;
const SCREEN_MARGIN = 8;

interface ExplainedProps {
  heading?: string;
  text: string;
  /** `tspan` is for words in an SVG text. */
  as?: 'span' | 'tspan';
  children: ReactNode;
}

/** Words that show an explanation on hover, focus and tap. For a term of the glossary, use `Term`. */
export function Explained({ heading, text, as = 'span', children }: ExplainedProps): ReactNode {
  const [shown, setShown] = useState<{ words: HTMLElement; hasNext?: boolean }>();
  const timer = useRef<number>(undefined);
  const Words = as as 'span';

  useEffect(() => {
    placeTabStops();
    return () => {
      clearTimeout(timer.current);
      placeTabStops();
    };
  }, []);

  function close(): void {
    clearTimeout(timer.current);
    timer.current = undefined;
    setShown(undefined);
  }

  function move(event: KeyboardEvent<HTMLElement>): void {
    const stride = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!stride) return;
    event.preventDefault();
    event.stopPropagation();
    const all = explainedBeside(event.currentTarget);
    all.at((all.indexOf(event.currentTarget) + stride) % all.length)?.focus();
  }

  return (
    <Words
      className={styles.words}
      data-explained
      aria-description={text}
      // On a move and not on entering, so that words which appear under a resting pointer stay quiet.
      onPointerMove={({ currentTarget: words, pointerType }) => {
        if (pointerType !== 'touch') timer.current ??= window.setTimeout(setShown, HOVER_MS, { words });
      }}
      onPointerLeave={({ pointerType }) => pointerType !== 'touch' && close()}
      onFocus={({ currentTarget: words }) =>
        setShown({ words, hasNext: words.matches(':focus-visible') && explainedBeside(words).length > 1 })
      }
      onBlur={close}
      onKeyDown={move}
      onClick={(event) => {
        // In a label, the click would otherwise go on to the field.
        event.preventDefault();
        setShown({ words: event.currentTarget });
      }}
    >
      {children}
      {shown && (
        <Bubble words={shown.words} onClose={() => setShown(undefined)}>
          {heading && <strong>{heading}</strong>}
          {text}
          {shown.hasNext && <small>Press ↓ for the next term.</small>}
        </Bubble>
      )}
    </Words>
  );
}

/** Above the words if there is room, so that it does not cover the figure or field that they label. */
function place(bubble: HTMLElement, words: HTMLElement): void {
  const { left, top, bottom } = words.getClientRects()[0] ?? words.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = bubble;
  const furthest = document.documentElement.clientWidth - width - SCREEN_MARGIN;
  bubble.style.left = `${Math.max(SCREEN_MARGIN, Math.min(left, furthest))}px`;
  bubble.style.top = `${top >= height ? top - height : bottom}px`;
}

/** React would pass a portal's events up to whatever holds the words, such as a chart. */
const keepInside = (event: SyntheticEvent): void => event.stopPropagation();

/** A popover, which no pane or dialog can clip. It is outside the words, so that it joins no heading's name. */
function Bubble({
  words,
  onClose,
  children,
}: {
  words: HTMLElement;
  onClose(): void;
  children: ReactNode;
}): ReactNode {
  const bubble = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    bubble.current!.togglePopover(true);
    place(bubble.current!, words);
  });
  useWindowEvent('scroll', () => bubble.current && place(bubble.current, words), { capture: true });
  useWindowEvent('pointerdown', ({ target }) => words.contains(target as Node) || onClose(), {
    capture: true,
  });
  useWindowEvent(
    'keydown',
    (event) => {
      if (event.key !== 'Escape') return;
      // This press closes the explanation alone, and not a dialog or a selection too.
      event.preventDefault();
      event.stopPropagation();
      onClose();
    },
    { capture: true },
  );
  return createPortal(
    <div
      ref={bubble}
      popover="manual"
      role="tooltip"
      className={styles.bubble}
      onPointerMove={keepInside}
      onPointerDown={keepInside}
    >
      <p>{children}</p>
    </div>,
    words.closest('dialog, main') ?? document.body,
  );
}
