// Turns a question into a plan. Every word must have a part in the plan, or else there is none.
import { formatList } from '../../../../../core/text/format';
import { isPerson, onlyOne, ownWords, type Table } from '../records/table';
import { askOf } from './asks';
import { withFilters } from './filters';
import { NotUnderstood, refuse, type Plan } from './plan';
import { readingsOf, type Token } from './tokens';
import { wordsOf } from './words';

const MOST_WORDS = 60;

export function parse(question: string, table: Table): Plan {
  const words = wordsOf(
    question
      .replace(/^(?:if|whether) /i, 'is ')
      .replace(/\b((?:line|row)s? \d+) ?(?:[-–]|through|thru) ?(?=\d)/i, '$1 to ')
      .replace(/\b(\d+)(?:st|nd|rd|th) (line|row|record)\b/i, '$2 $1')
      .replace(/\b(first|last|latest|earliest|recent|[a-z]{3,}est) one(s?)\b/i, '$1 row$2')
      .replace(/\b(?:(best)|worst)(?= (?:\w+ )?(?:score|rating)s?\b)/i, (_, best) =>
        best ? 'highest' : 'lowest',
      )
      .replace(/\b(error|failure) rate\b/i, 'percentage of $1s')
      .replace(/\bout of stock\b/i, (whole) =>
        table.fields.some((field) => ownWords(field) === 'in stock') ? 'not in stock' : whole,
      )
      .replace(/\b(line|row) (?:number|no\.?) /i, '$1 ')
      .replace(
        /\b(lines?) (with|without|(?:that |which )?(?:ha(?:ve|s)|says?(?= ["“'`])))\b/i,
        (whole, noun, verb) =>
          table.unit === 'line' ? `${noun} ${verb === 'without' ? 'not ' : ''}containing` : whole,
      ),
  );
  if (words.length > MOST_WORDS) refuse('It is too long for my rules.');

  const plans: { plan: Plan; isLastResort: boolean }[] = [];
  const faults: NotUnderstood[] = [];
  for (const reading of readingsOf(words, table)) {
    try {
      plans.push({ plan: planOf(reading, table, words[0]?.key), isLastResort: !!reading[0].isLastResort });
    } catch (error) {
      if (!(error instanceof NotUnderstood)) throw error;
      faults.push(error);
    }
  }
  const likely = plans.some(({ isLastResort }) => !isLastResort)
    ? plans.filter(({ isLastResort }) => !isLastResort)
    : plans;
  if (likely.length === 0) throw faults[0];
  if (new Set(likely.map(({ plan }) => JSON.stringify(plan))).size > 1)
    refuse(
      'Some of its words are also columns or values in the file, and it can be read in more than one way.',
    );
  return likely[0].plan;
}

function planOf(reading: Token[], table: Table, firstWord = ''): Plan {
  if (reading.length === 0) refuse('I see no question in it.');
  const tokens = withPerson(withFilters(reading, table), table);
  const unknown = tokens.filter(({ tag }) => tag === 'unknown');
  if (unknown.some(({ text }) => /[?;]/.test(text))) refuse('I can take only one question at a time.');
  if (unknown.length > 0) {
    const names = formatList(unknown.slice(0, 4).map(({ text }) => `“${text}”`));
    const where = table.unit === 'line' ? '' : ', and found no such column or value';
    const mayBeRows =
      where &&
      unknown.length === 1 &&
      /^\p{Ll}+s$/u.test(unknown[0].text) &&
      tokens[1] === unknown[0] &&
      tokens[1].before.length === 0;
    const hint = mayBeRows ? ' If you mean the rows of the file, call them “rows”.' : '';
    refuse(unknown.find(({ doubt }) => doubt)?.doubt ?? `I have no rule for ${names}${where}.${hint}`);
  }
  const isYesOrNo = /^(is|are|was|were|do|does|did|has|have|any|anything|anyone)$/.test(firstWord);
  return {
    ask: askOf(tokens, table, isYesOrNo),
    conditions: tokens.flatMap(({ condition }) => condition ?? []),
  };
}

/** "Who has the most…" compares people, and not rows, if one person has several rows. */
function withPerson(tokens: Token[], { fields }: Table): Token[] {
  const [who, rank] = tokens;
  if (!/^who$/i.test(who.text) || !/^(most|fewest|max|min)$/.test(rank?.tag)) return tokens;
  const people = fields.filter(isPerson);
  const field = onlyOne(people);
  if (field && tokens.some((token) => token.field === field)) return tokens;
  if (field && !field.isUnique) return tokens.toSpliced(1, 0, { ...who, tag: 'field', field });
  if (/most|fewest/.test(rank.tag) && !people.some(({ isUnique }) => isUnique))
    refuse('Name the column that says who, as in “Which customer…”.');
  return tokens;
}
