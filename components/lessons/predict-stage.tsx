import { useState, type FormEvent, type ReactNode } from 'react';
import type { Scope } from '@/lib/demo/lessons/values';
import { Button } from '../ui/controls';
import { LessonText, Verdict } from './lesson-text';
import { Options } from './options';

interface PredictProps {
  intro: string;
  predict: { question: string; options: { label: string }[]; hint: string; explain: string };
  scope?: Scope;
  rightOption: number;
  guesses: number[];
  onGuess(option: number): void;
}

export function PredictStage({
  intro,
  predict,
  scope,
  rightOption,
  guesses,
  onGuess,
}: PredictProps): ReactNode {
  const { question, options, hint, explain } = predict;
  const [chosen, setChosen] = useState(guesses.at(-1));
  const isRight = guesses.includes(rightOption);
  function commit(event: FormEvent): void {
    event.preventDefault();
    if (chosen !== undefined) onGuess(chosen);
  }
  return (
    <form onSubmit={commit}>
      <LessonText text={intro} scope={scope} />
      <Options
        legend={question}
        options={options}
        scope={scope}
        chosen={chosen}
        isLocked={isRight}
        noteOf={(index) => (guesses.includes(index) ? (index === rightOption ? '✓ yes' : '✕ no') : undefined)}
        onChoose={setChosen}
      />
      {!isRight && (
        <Button type="submit" looks={['primary']} disabled={chosen === undefined || guesses.includes(chosen)}>
          {guesses.length === 0 ? 'Answer, and see the run' : 'Answer again'}
        </Button>
      )}
      <div aria-live="polite">
        {guesses.length > 0 && (
          <Verdict
            key={guesses.length}
            isRight={isRight}
            title={isRight ? 'That is what happened' : 'That is not what happened'}
            text={isRight ? explain : hint}
            scope={scope}
          />
        )}
      </div>
    </form>
  );
}
