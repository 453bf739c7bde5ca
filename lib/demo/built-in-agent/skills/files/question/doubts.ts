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
