import { describeIssues, InputError, messageOf } from '../../core/text/errors';
import { isObject, parseUserJson } from '../../core/text/json';
import { COMPARISONS, lessonSchema, type Condition, type Lesson, type Part } from './format';
import { settingsOf, variationOf } from './settings';
import { checkName, namesIn, type Source } from './values';

export const MAX_LESSON_BYTES = 100_000;

/** Runs `work`, and puts a field's path in front of any error's message. */
export function atField<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new InputError(`${path}: ${messageOf(error)}`);
  }
}

export interface Field<Content> {
  path: string;
  content: Content;
  /** 'change' if it is shown after the learner's change, or the index of the `look` entry that it belongs to. */
  stage?: 'change' | number;
}

/** Every text of a part that may have placeholders. */
export function textsOf({ intro, predict, look, change }: Part): Field<string>[] {
  const fields = <Key extends string>(
    path: string,
    owner: Partial<Record<Key, unknown>>,
    keys: Key[],
    stage?: Field<string>['stage'],
  ): Field<string>[] =>
    keys.flatMap((key) => (owner[key] ? { path: path + key, content: String(owner[key]), stage } : []));
  return [
    ...fields('', { intro }, ['intro']),
    ...fields('predict.', predict, ['question', 'hint', 'explain']),
    ...predict.options.flatMap((option, at) => fields(`predict.options.${at}.`, option, ['label'])),
    ...look.flatMap((each, at) => fields(`look.${at}.`, each, ['text'], at)),
    ...fields('change.', change, ['task']),
    ...fields('change.', change, ['explain'], 'change'),
    ...(change.choices ?? []).flatMap((choice, at) => [
      ...fields(`change.choices.${at}.`, choice, ['label']),
      ...fields(`change.choices.${at}.`, choice, ['hint'], 'change'),
    ]),
    ...change.check.flatMap((check, at) => [
      ...fields(`change.check.${at}.`, check, ['label']),
      ...fields(`change.check.${at}.`, check, ['hint'], 'change'),
    ]),
  ];
}

function namesInCondition(condition: Condition): string[] {
  const operands = COMPARISONS.flatMap((comparison) => condition[comparison] ?? []);
  if (operands.length === 0) throw new InputError(`It needs one of ${COMPARISONS.join(', ')}.`);
  return [condition.figure, ...operands.filter((operand) => typeof operand === 'string')];
}

function checkFigures(part: Part, prefix: string): void {
  const runs: Source[] = part.baseline ? ['first', 'baseline'] : ['first'];
  function check({ path, content, stage }: Field<string | Condition>): void {
    const sources: Source[] = stage === undefined ? runs : [...runs, stage === 'change' ? 'yours' : 'shown'];
    atField(prefix + path, () => {
      for (const name of typeof content === 'string' ? namesIn(content) : namesInCondition(content)) {
        checkName(name, sources);
        if (name.includes('.trace.') && !part.trace)
          throw new InputError(`"${name}" needs the part to have a "trace".`);
      }
    });
  }
  textsOf(part).forEach(check);
  for (const [at, { when }] of part.predict.options.entries()) {
    when.forEach((content, index) => check({ path: `predict.options.${at}.when.${index}`, content }));
  }
  part.change.check.forEach((content, at) => check({ path: `change.check.${at}`, content, stage: 'change' }));
}

function checkRuns(part: Part, prefix: string): void {
  const { choices, number } = part.change;
  const refuse = (path: string, cause: string): never => {
    throw new InputError(`${prefix}${path}: ${cause}`);
  };
  atField(`${prefix}run`, () => settingsOf(part));
  atField(`${prefix}baseline`, () => settingsOf(part, part.baseline));
  if (!choices === !number) refuse('change', 'It needs "choices" or "number", and not both.');
  choices?.forEach((choice, at) => atField(`${prefix}change.choices.${at}`, () => settingsOf(part, choice)));
  if (number) {
    if (number.min >= number.max) refuse('change.number', '"min" must be below "max".');
    const isBudget = number.setting === 'budget';
    for (const value of [number.min, Math.min(number.min + number.step, number.max), number.max]) {
      if (isBudget && !(Number.isSafeInteger(value) && value > 0))
        refuse('change.number', 'A budget (the context limit) is a whole number, 1 or more.');
      atField(`${prefix}change.number`, () => settingsOf(part, variationOf(part, value)));
    }
  }
  for (const [at, look] of part.look.entries()) {
    if (look.run === 'baseline' && !part.baseline) refuse(`look.${at}.run`, 'The part has no "baseline".');
    if (look.trace && !part.trace) refuse(`look.${at}.trace`, 'The part has no "trace".');
  }
}

/** Checks all that can be checked without running anything. */
export function parseLesson(value: unknown): Lesson {
  if (!isObject(value) || !('spillwayLesson' in value)) {
    throw new InputError('This is not a lesson: it has no "spillwayLesson" field. Start from the template.');
  }
  try {
    const parsed = lessonSchema.safeParse(value);
    if (!parsed.success) throw new InputError(describeIssues(parsed.error));
    const lesson = parsed.data;
    for (const [at, part] of lesson.parts.entries()) {
      checkRuns(part, `parts.${at}.`);
      checkFigures(part, `parts.${at}.`);
    }
    atField('takeaway', () => {
      if (namesIn(lesson.takeaway).length > 0)
        throw new InputError('It belongs to no run, so it takes no figures.');
    });
    return lesson;
  } catch (error) {
    throw new InputError(`The lesson is not valid. ${messageOf(error)}`);
  }
}

export const parseLessonText = (text: string): Lesson => parseLesson(parseUserJson(text, 'The lesson'));
