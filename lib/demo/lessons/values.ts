import { parsePolicy } from '../../agent/policy';
import { InputError } from '../../core/text/errors';
import { formatInteger } from '../../core/text/format';
import { count, FIGURES, share, type LessonRun, type Value } from './figures';
import { COMPARISONS, type Condition } from './format';
import type { Place } from './places';
import { settingOf } from './settings';

/** What a text or a condition may refer to. */
export interface Scope {
  first?: LessonRun;
  baseline?: LessonRun;
  yours?: LessonRun;
  shown?: Place;
}
export type Source = keyof Scope;

const SHOWN = ['step', 'tokens', 'after'] as const;
const PLACEHOLDER = /\{([\w./ -]+)\}/;
const CODE = /`([^`]+)`/;

function split(name: string): [source: string, figure: string] {
  const [source, ...rest] = name.split('.');
  return [source, rest.join('.')];
}

/** Throws unless the name is that of a figure, of one of these sources. */
export function checkName(name: string, sources: Source[]): void {
  const [source, figure] = split(name);
  if (!sources.some((other) => other === source)) {
    throw new InputError(
      `"${name}" must start with ${sources.map((other) => `"${other}."`).join(' or ')} here.`,
    );
  }
  const known: readonly string[] = source === 'shown' ? SHOWN : [...FIGURES.keys()];
  if (known.includes(figure) || (source !== 'shown' && figure.startsWith('policy.'))) return;
  const kin = known.filter((other) => other.startsWith(`${figure.split('.')[0]}.`));
  const offered = kin.length > 0 ? kin : [...new Set(known.map((other) => other.replace(/\..*/, '.…')))];
  throw new InputError(`There is no figure "${figure}". There are: ${offered.join(', ')}.`);
}

function valueOf(name: string, scope: Scope): Value {
  checkName(
    name,
    (Object.keys(scope) as Source[]).filter((source) => scope[source]),
  );
  const [source, figure] = split(name);
  if (source === 'shown') return count(scope.shown![figure as (typeof SHOWN)[number]]);
  const run = scope[source as Exclude<Source, 'shown'>]!;
  if (!figure.startsWith('policy.')) return FIGURES.get(figure)!(run);
  const setting = settingOf(parsePolicy(run.session.start.policy), figure.slice('policy.'.length));
  if (typeof setting !== 'number') throw new InputError(`"${name}" is not a number of that run's policy.`);
  return Number.isInteger(setting) ? count(setting) : share(setting);
}

const namesOf = (placeholder: string): string[] => placeholder.split('/').map((name) => name.trim());

export function namesIn(text: string): string[] {
  return text.split(PLACEHOLDER).flatMap((piece, at) => {
    const names = at % 2 ? namesOf(piece) : [];
    if (names.length > 2) throw new InputError(`{${piece}} divides more than once.`);
    return names;
  });
}

/** `{a / b}` gives "3.4 times" or "29%", so a lesson can follow it with "that of…" either way. */
function figureText(placeholder: string, scope: Scope): string {
  const [value, divisor] = namesOf(placeholder).map((name) => valueOf(name, scope));
  if (!divisor) return value.text;
  if (divisor.number === 0) return 'an undefined multiple';
  const ratio = value.number / divisor.number;
  return ratio <= 1
    ? share(ratio).text
    : `${ratio < 10 ? Number(ratio.toFixed(1)) : formatInteger(ratio)} times`;
}

export interface Piece {
  kind: 'plain' | 'code' | 'figure';
  text: string;
}

/** A lesson's text with its figures filled in. Nothing in it is markup. */
export const fill = (text: string, scope: Scope): Piece[] =>
  text
    .split(PLACEHOLDER)
    .flatMap((piece, at): Piece[] =>
      at % 2
        ? [{ kind: 'figure', text: figureText(piece, scope) }]
        : piece.split(CODE).map((part, index) => ({ kind: index % 2 ? 'code' : 'plain', text: part })),
    );

/** For each comparison of a condition: 0 if it holds, -1 if the figure is too low, and 1 if it is too high. */
export function missesOf(condition: Condition, scope: Scope): number[] {
  const { number } = valueOf(condition.figure, scope);
  return COMPARISONS.flatMap((comparison) => {
    const operand = condition[comparison];
    if (operand === undefined) return [];
    const other =
      (typeof operand === 'string' ? valueOf(operand, scope).number : Number(operand)) *
      (condition.times ?? 1);
    return {
      is: Math.sign(number - other),
      below: number < other ? 0 : 1,
      atMost: number <= other ? 0 : 1,
      above: number > other ? 0 : -1,
      atLeast: number >= other ? 0 : -1,
    }[comparison];
  });
}

export const holds = (condition: Condition, scope: Scope): boolean =>
  missesOf(condition, scope).every((miss) => miss === 0);
