import { ChevronLeft, ChevronRight, Waves, X } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { titleOf } from '@/lib/analysis/comparison/sides';
import type { LoadedLane } from '@/lib/state/compare-lanes';
import type { CompareSource, CompareView } from '@/lib/state/compare-location';
import { modelsOf } from '../compare/parts';
import { ErrorNotice } from '../ui/feedback';
import { useSize } from '../ui/hooks';
import { AnswerSlide } from './answer-slide';
import { enterFullScreen, leaveFullScreen } from './full-screen';
import { LineSlide } from './line-slide';
import { PointerSlide } from './pointer-slide';
import styles from './present.module.css';
import { ProblemSlide } from './problem-slide';
import { ResultSlide } from './result-slide';
import { RivalsSlide } from './rivals-slide';
import { Stage } from './stage';
import { TitleSlide } from './title-slide';
import { useClicker, type Command } from './use-clicker';
import { useDeck } from './use-deck';

interface PresentationProps {
  source: CompareSource;
  /** `loading` is shown until these have loaded. */
  lanes?: LoadedLane[];
  loading: ReactNode;
  view: CompareView;
  changeView(changes: CompareView): void;
  goToView(changes: CompareView): void;
}

export function Presentation({
  source,
  lanes,
  loading,
  view,
  changeView,
  goToView,
}: PresentationProps): ReactNode {
  const { deck, error } = useDeck(lanes);
  const count = deck?.slides.length ?? 1;
  const number = Math.min(view.slide ?? 1, count);
  const slide = deck?.slides[number - 1];
  const [isBlank, setBlank] = useState(false);
  const [size, observe] = useSize();
  const em = size ? Math.max(13, size.width * 0.0075 + size.height * 0.01) : 16;
  const main = useRef<HTMLElement>(null);
  useEffect(() => leaveFullScreen, []);

  function runCommand(command: Command): void {
    // Any key brings a blank screen back, and does no more.
    if (isBlank || command === 'blank') return setBlank(!isBlank);
    if (command === 'leave') {
      return goToView({ slide: undefined, ...(slide?.kind === 'moment' && { step: slide.moment.step }) });
    }
    if (command === 'type') return startTyping(main.current?.querySelector('input'));
    if (command === 'restart' || command === 'full-screen' || (command === 'next' && number === 1))
      enterFullScreen();
    if (command === 'full-screen') return;
    // Remember a "next" while the runs load, so that the second slide shows as soon as they are ready.
    if (!deck) return goToView({ slide: command === 'next' ? Math.max(2, view.slide ?? 1) : 1 });
    const wanted = { next: number + 1, back: number - 1, first: 1, restart: 1, last: count }[command];
    if (wanted >= 1 && wanted <= count) goToView({ slide: wanted });
  }
  useClicker(runCommand);

  function content(): ReactNode {
    if (error) return <ErrorNotice error={error} />;
    if (!deck || !slide) return <TitleSlide source={source} loading={loading} />;
    const { sides, mask } = deck;
    switch (slide.kind) {
      case 'title':
        return <TitleSlide source={source} sides={sides} />;
      case 'problem':
        return <ProblemSlide story={slide.story} sides={sides} />;
      case 'pointer':
        return <PointerSlide story={slide.story} sides={sides} />;
      case 'answer':
        return <AnswerSlide story={slide.story} exchange={slide.exchange} sides={sides} />;
      case 'rivals':
        return <RivalsSlide story={slide.story} sides={sides} />;
      case 'moment':
        return <Stage sides={sides} moment={slide.moment} em={em} mask={mask} />;
      case 'line':
        return <LineSlide side={slide.side} handle={slide.handle} mask={mask} />;
      case 'result':
        return <ResultSlide deck={deck} lanes={lanes} view={view} changeView={changeView} />;
    }
  }
  const control = (label: string, command: Command, icon: ReactNode): ReactNode => (
    // A click leaves the focus where it was, or Space would press this button again.
    <button
      aria-label={label}
      title={label}
      data-repeats={command !== 'leave' || undefined}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => runCommand(command)}
    >
      {icon}
    </button>
  );
  return (
    <div ref={observe} className={styles.screen} data-theme="light" style={{ fontSize: em }}>
      <main ref={main} className={styles.slide} aria-label="Presentation">
        {content()}
      </main>
      <footer className={styles.footer}>
        <Waves aria-hidden />
        <p>
          {deck && <strong>{titleOf(deck.sides)}</strong>}
          {deck && <span>{modelsOf(deck.sides)}</span>}
        </p>
        {control('Back', 'back', <ChevronLeft />)}
        <span>{deck && `${number} of ${count}`}</span>
        {control('Next', 'next', <ChevronRight />)}
        {control('Leave the presentation', 'leave', <X />)}
      </footer>
      {isBlank && (
        <button className={styles.blank} aria-label="Show the slide again" onClick={() => setBlank(false)} />
      )}
    </div>
  );
}

/** Focuses the slide's field when a digit is typed. Focusing it earlier would take the arrow keys from the slides. */
function startTyping(input?: HTMLInputElement | null): void {
  if (!input || document.activeElement === input) return;
  input.focus();
  input.select();
}
