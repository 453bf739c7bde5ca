// Refuses questions whose words all fit a plan, but which may well mean something else.
import { isQuantity, ownWords, type Table } from '../records/table';
import { refuse, type Ask } from './plan';
import type { Token } from './tokens';

const EVENT = /^(?!failed)\w+ed$|^(paid|sent|sold|won|lost|done)$/i;

/** "Closed in March" is about the day of closing, which a column such as `opened` or `order_date` does not give. */
export function checkEvents(all: Token[], ask: Ask): void {
  for (const [at, { text, condition }] of all.entries()) {
    if (!condition?.values || !EVENT.test(text) || all[at + 1]?.tag === 'rows') continue;
    const date = all[at + 1]?.condition?.field ?? ('field' in ask ? ask.field : undefined);
    if (date?.type === 'date' && !/^(date|time|timestamp|datetime|ts)$/.test(ownWords(date)))
      refuse(
        `The column ${date.name} may not say when a row was ${text}. Name the column of dates that you mean.`,
      );
  }
}

/** Numbers that look comparable, but are not, or whose "highest" is their smallest. */
export function checkScales(all: Token[], { fields }: Table, ask: Ask): void {
  const field = 'field' in ask && ask.field?.number && !/values|duplicates/.test(ask.type) && ask.field;
  if (!field) return;
  const says = (words: RegExp): boolean => all.some(({ text }) => words.test(text));
  if (/\b(rank|ranking|position|place|priority)$/.test(ownWords(field)) && says(/highest|lowest|top|bottom/i))
    refuse(`The highest ${field.name} may be 1. Ask for the largest or the smallest.`);
  if (field.hasNegatives && says(/expensive|cheapest|priciest|costliest/i))
    refuse(`Some values of ${field.name} are negative. Ask for the largest or the smallest.`);

  const currency = fields.find(
    (each) => /^currency( code)?$/.test(ownWords(each)) && each.values.length !== 1,
  );
  const isOne =
    (ask.type === 'groups' && ask.by === currency) ||
    all.some(({ condition }) => condition?.field === currency && condition?.values?.length === 1);
  if (currency && !isOne && !isQuantity(field))
    refuse(`The rows differ in ${currency.name}. Name one, or ask for each ${currency.name}.`);
}

/** Where one row stands for several things, rows are not things, and a price is not what the row cost. */
export function checkQuantities(all: Token[], { fields }: Table, ask: Ask): void {
  const quantity = fields.find(isQuantity);
  if (!quantity) return;
  const noun = all.find(({ tag }) => tag === 'rows')?.text;
  const namesThings = noun
    ? /^items$/i.test(noun)
    : all.some(
        ({ condition }) => condition?.values && !/status|state|level/.test(ownWords(condition.field!)),
      );
  if ((ask.type === 'count' && namesThings) || all.some(({ text }) => /popular/i.test(text)))
    refuse(`That could go by the number of rows, or by the total of ${quantity.name}. Ask for one.`);

  const price =
    'field' in ask && ask.field && /^(?!.*total).*(price|unit cost)/.test(ownWords(ask.field)) && ask.field;
  const meansCost =
    (ask.type === 'measure' && ask.measure === 'sum') ||
    (ask.type === 'groups' && ask.measures.join() === 'sum') ||
    (/order|purchase|sale|invoice/i.test(noun ?? '') && !all.some(({ text }) => /price|unit/i.test(text)));
  if (price && meansCost)
    refuse(`That may need ${price.name} times ${quantity.name}, and I cannot multiply columns.`);
}
