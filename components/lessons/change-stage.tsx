import { type FormEvent, type ReactNode } from 'react';
import type { Attempt, OpenPart } from '@/lib/demo/lessons/marking';
import { firstNumber } from '@/lib/demo/lessons/settings';
import { useDraft } from '@/lib/state/drafts';
import type { Outcome } from '@/lib/state/engine-calls';
import { formatInteger } from '@/lib/core/text/format';
import { Button, Field } from '../ui/controls';
import { ErrorNotice } from '../ui/feedback';
import { numberIn, NumberInput } from '../ui/number-input';
import { CheckList } from './check-list';
import { LessonText, Verdict } from './lesson-text';
import { Options } from './options';

interface ChangeProps {
  open: OpenPart;
  tried?: number;
  attempt: Outcome<Attempt | undefined>;
  onTry(tried: number): void;
}

const written = (number: number): string =>
  Number.isInteger(number) ? formatInteger(number) : String(number);

export function ChangeStage({ open: { part, scope }, tried, attempt, onTry }: ChangeProps): ReactNode {
  const { task, choices, number, check, explain } = part.change;
  const [entry = String(tried ?? firstNumber(part) ?? ''), setEntry] = useDraft('lesson', part.title, task);
  const marked = attempt.isPending ? undefined : attempt.value;
  const isRunning = attempt.isPending && tried !== undefined;
  const isDecimal = !!number && ![number.min, number.step].every(Number.isInteger);
  function run(event: FormEvent): void {
    event.preventDefault();
    onTry(numberIn(entry, { isDecimal }));
    setEntry(undefined);
  }
  return (
    <form onSubmit={run}>
      <LessonText text={task} scope={scope} />
      {choices && (
        <Options
          legend="Change one thing"
          options={choices}
          scope={scope}
          chosen={entry ? Number(entry) : undefined}
          onChoose={(index) => setEntry(String(index))}
        />
      )}
      {number && (
        <Field label={`${number.label}, from ${written(number.min)} to ${written(number.max)}`}>
          <NumberInput
            required
            isDecimal={isDecimal}
            min={number.min}
            max={number.max}
            step={number.step}
            value={entry}
            onChange={setEntry}
          />
        </Field>
      )}
      <Button type="submit" looks={marked?.passed ? [] : ['primary']} disabled={entry === ''}>
        {isRunning ? 'Running…' : 'Run and check'}
      </Button>
      <CheckList labels={check.map(({ label }) => label)} results={marked?.results} scope={scope} />
      {!attempt.isPending && <ErrorNotice error={attempt.error} />}
      <div aria-live="polite">
        {marked && (
          <Verdict
            isRight={marked.passed}
            title={marked.passed ? 'Passed' : 'Not yet'}
            text={marked.hint ?? explain}
            scope={marked.scope}
          />
        )}
      </div>
    </form>
  );
}
