import { gzipSync, zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { transientMemory } from '@/lib/agent/memory/memory';
import { toUtf8 } from '@/lib/core/text/strings';
import { suggestedQuestions } from '@/lib/hosts/workers/engine/suggestions';
import { openArchives } from '@/lib/import/open-archives';
import { ask } from './ask';

const lines = (length: number, lineAt: (number: number) => string) =>
  Array.from({ length }, (_, at) => `${lineAt(at + 1)}\n`).join('');

const FAILED = [7, 300, 590];
/** Order N has the id 1000 + N, and is on line N + 1. */
const orders = (length: number) =>
  'order_id,order_date,country,product,quantity,unit_price,status,paid,note\n' +
  lines(length, (n) =>
    [
      1000 + n,
      `2024-0${n <= 10 ? 3 : 4}-${10 + (n % 19)}`,
      n % 4 ? 'DE' : 'US',
      n % 2 ? 'Lamp' : 'Desk',
      2,
      n === 9 ? 950.5 : 10,
      FAILED.includes(n) ? 'failed' : 'shipped',
      n % 100 ? 'yes' : 'no',
      n === 3 ? '"gift, wrap it"' : '',
    ].join(),
  );

/** Every 20th line is an error, and line 15 is the only warning. */
const appLog = lines(600, (n) => {
  const time = new Date(Date.UTC(2024, 5, 1, 0, n)).toISOString();
  if (n % 20 === 0)
    return `${time} ERROR [${n % 40 ? 'db' : 'api'}] ${n > 360 ? 'card declined' : 'disk full'}`;
  return `${time} ${n === 15 ? 'WARN slow reply from 10.0.0.1' : `INFO job ${n} on 10.0.0.12, 0 errors`}`;
});

/** Two tests fail, far apart. */
const jestLog = (length: number) =>
  [
    'FAIL src/tax.test.ts\n  ● tax › rounds up\n    RangeError: rate is negative\n',
    lines(length, (n) => `PASS src/part${n}.test.ts`),
    'FAIL src/login.test.ts\n  ● login › expires\n    TypeError: user is undefined\n',
    `Test Suites: 2 failed, ${length} passed, ${length + 2} total\n`,
    `Tests:       2 failed, ${length} passed, ${length + 2} total\n`,
  ].join('');

const FILES: Record<string, string> = {
  'orders.csv': orders(600),
  'app.log': appLog,
  'clean.log': lines(40, (n) => `2024-06-01 10:00:${10 + n} INFO job ${n} done, 0 errors`),
  'plain.log': lines(40, (n) => `2024-06-01 10:00:${10 + n} job ${n} ended with code ${n % 3}`),
  'java.log': lines(
    40,
    (n) =>
      `2024-06-01T23:00:${10 + n}-07:00 ERROR ${['read timed out', 'java.lang.NullPointerException', 'Timeout', 'out of memory'][n % 4]}`,
  ),
  /** In UTC, these requests are on the next day. */
  'access.log': lines(
    40,
    (n) =>
      `10.0.0.${n % 10 ? 1 : 2} - - [10/Oct/2024:${n > 30 ? 23 : 22}:00:${10 + n} -0700] "GET /${n % 4 ? `a?n=${n}` : 'b'} HTTP/1.1" ${n > 5 ? 200 : n > 2 ? 404 : 503} 7`,
  ),
  'expenses.csv':
    'Date,Employee,Category,Amount\n12/30/2024,Maria Lopez,Travel,$900.00\n01/02/2025,John Smith,Meals,$20.50\n' +
    '02/01/2025,John Doe,Travel,$600.00\n04/15/2025,John Doe,Travel,$500.00\n',
  'shop.csv': `Order ID,Status\n${lines(30, (n) => `#${1000 + n},${n === 7 ? 'cancelled' : 'paid'}`)}`,
  'jest.log': jestLog(3000),
  'short-jest.log': jestLog(20),
  'stock.csv': 'sku,price,inStock\nA1,5,true\nB2,9,false\nC3,12,true\n',
  'sport.csv': 'sport,km\nRunning,5\nTrail Running,9\nRunning,3\nCycling,40\n',
  'movies.csv': `title,genre,rating\nUp,Comedy,9\nOn,Action|Comedy,5\nAt,"Drama, Comedy",5\n${lines(20, (n) => `Film ${n},Kind ${n},4`)}`,
  'sales.csv': 'day,customer,revenue\n02.01.2024,Acme,5\n31.01.2024,Acme,7\n01.04.2024,Hooli,9\n',
  'unclear.csv': 'date,kind,amount\n01/02/2024,credit,5\n03/01/2024,debit,7\n02/03/2024,debit,9\n',
  'earthquakes.jsonl': lines(9, (n) =>
    JSON.stringify({
      type: n > 2 ? 'earthquake' : 'explosion',
      mag: 10 - n,
      time: 1.7e12 + n * 864e5,
      felt: { indoors: n > 8 },
    }),
  ),
  'bank.csv': 'payee,amount,currency,rank\nRent,-900,GBP,1\nTea,-3,GBP,3\nPay,2000,EUR,2\n',
  'users.json': JSON.stringify({
    users: [
      { name: 'Ada', age: 36, active: true, email: 'ada@example.org', address: { city: 'Oslo' } },
      { name: 'Bo', age: 71, active: false, email: null, address: { city: 'Oslo' } },
      { name: 'Cy', age: 22, active: true, email: null, address: { city: 'Lima' } },
    ],
  }),
  'events.jsonl': lines(30, (n) =>
    JSON.stringify({ level: n % 10 ? 'info' : 'error', msg: n > 10 ? 'late' : 'lost', latency_ms: n * 3 }),
  ),
  'letter.txt':
    'Dear Sam,\n\nThanks for the lovely dinner on Friday. I failed to mention that we cannot come next week.\n' +
    'The kids have a school play.\n\nLove,\nJo\n',
  'story.md':
    '# The harbour\n\nMara kept a catalogue of every ship that came to the harbour, and she said that the engine failed.\n\n' +
    'The keeper, Tom, did not like her at all. Tomorrow he would leave\nthe light for good, and he would not be back.\n',
};
const askAbout = (name: string, question: string, policy?: string) =>
  ask(question, { [name]: FILES[name] }, { policy });
const lineNumbers = (answer: string) => [...answer.matchAll(/^L(\d+):/gm)].map(([, n]) => Number(n));

describe('a question that the rules understand', () => {
  it.each([
    ['orders.csv', 'How many rows are there?', 'has 600 rows.'],
    ['orders.csv', 'Hi, what are the columns? Thanks', '9 columns: order_id, order_date, country,'],
    ['orders.csv', 'Summarize this CSV', '• unit_price: from 10 to 950.5'],
    ['orders.csv', 'Which orders failed?', 'has 3 rows where status is “failed”, out of 600.', [8, 301, 591]],
    ['orders.csv', 'Which orders are from the US?', /has 150 rows .* only the first 30:/],
    ['orders.csv', 'How many orders are still unpaid?', 'has 6 rows where paid is “no”'],
    ['orders.csv', 'How many orders were placed in March 2024?', 'has 10 rows'],
    ['orders.csv', 'How many orders have a note?', 'has 1 row where note has a value'],
    ['orders.csv', 'Which order has the highest unit price?', 'is 950.5', [10]],
    ['orders.csv', 'What is the total quantity of failed orders?', 'quantity is 6,'],
    ['orders.csv', 'How many orders per country?', '• DE: 450\n• US: 150'],
    ['orders.csv', 'What is the status of order 1300?', 'status is failed.'],
    ['orders.csv', 'Are there any duplicates?', 'none repeats an earlier row'],
    ['orders.csv', 'Are there duplicate countries?', '598 repeat the country'],
    ['app.log', 'How many errors are there?', 'has 30 lines labelled error or fatal, out of 600.', []],
    ['app.log', 'What was the first error?', 'disk full', [20]],
    ['app.log', 'What was the last error?', 'card declined', [600]],
    ['app.log', 'Are there any warnings?', 'Yes.', [15]],
    ['app.log', 'Show me line 500', 'card declined', [500]],
    ['app.log', 'Which lines mention 10.0.0.1?', 'has 1 line containing', [15]],
    ['app.log', 'What is the most common error?', /disk full \(18 lines\)\n.*card declined \(12 lines\)/],
    ['app.log', 'When does the log start and end?', 'that have a time', [1, 600]],
    ['app.log', 'Hi, why did my Jenkins build fail?', 'ERROR'],
    ['app.log', 'Which reply had "10.0.0.1"?', 'Just one line', [15]],
    ['jest.log', 'Which tests failed?', 'rounds up', [2, 3005]],
    ['jest.log', 'Why did the build fail?', /rate is negative[^]*user is undefined/],
    ['short-jest.log', 'Why did the build fail?', /rate is negative[^]*user is undefined/],
    ['shop.csv', 'What is the status of order 1007?', 'Status is cancelled.'],
    ['shop.csv', 'What is the status of order #1007?', 'Status is cancelled.'],
    ['clean.log', 'Are there any warnings?', 'No.'],
    ['bank.csv', 'What is the total amount in GBP?', 'is -903,'],
    ['users.json', 'How many active users live in Oslo?', 'has 1 record where'],
    ['users.json', 'Who is the youngest user?', 'name: Cy'],
    ['events.jsonl', 'What is the most common error?', '• late: 2 records\n• lost: 1 record'],
    ['events.jsonl', 'What is the average latency?', 'is 46.5,'],
    ['users.json', 'Which users are inactive?', /active is “false”[^]*active: false/],
    ['earthquakes.jsonl', 'What is the last record?', 'felt.indoors: true'],
    ['earthquakes.jsonl', 'How many earthquakes are there?', 'has 7 records where type is “earthquake”'],
    ['earthquakes.jsonl', 'What was the strongest earthquake?', 'is 7,', [3]],
    ['earthquakes.jsonl', 'When was the latest one?', 'time: 2023-11-23', [9]],
    ['events.jsonl', 'How many records took longer than 0.06 seconds?', 'has 10 records'],
    ['expenses.csv', 'How much did we spend on travel in 2025?', 'is 1,100,'],
    ['expenses.csv', 'Who spent the most?', '• John Doe: 1,100'],
    ['expenses.csv', 'How many expenses does Maria have?', 'has 1 row where Employee is “Maria Lopez”'],
    ['expenses.csv', 'What was the most recent expense?', '2025-04-15', [5]],
    ['expenses.csv', 'Show the expenses on January 2nd', 'has 1 row', [3]],
    ['expenses.csv', 'List everything over $550', 'has 2 rows', [2, 4]],
    ['sales.csv', 'What was the revenue in Q1?', 'is 12,'],
    ['sales.csv', 'How many rows are after 15/01/2024?', 'has 2 rows'],
    ['sales.csv', 'Who is our biggest customer?', '• Acme: 12'],
    ['access.log', 'How many 404s?', 'has 3 requests'],
    ['access.log', 'How many errors are there?', /has 5 requests.*\nBy status: 3 with 404, 2 with 503/],
    ['access.log', 'Were there any 5xx errors?', 'Yes.', [1, 2]],
    ['access.log', 'Which IP made the most requests?', '• 10.0.0.1: 36'],
    ['access.log', 'What are the top pages?', '• /a: 30\n• /b: 10'],
    ['access.log', 'What was the busiest hour?', '• 22: 30'],
    ['access.log', 'How many requests were there on October 10?', 'has 40 requests'],
    ['app.log', 'How many errors were there between 1am and 2:30am?', 'has 5 lines'],
    ['app.log', 'How long did the job take?', '9 hours 59 minutes apart'],
    ['access.log', 'What is the error rate?', 'That is 12.5%'],
    ['app.log', 'How many lines say "disk full"?', 'has 18 lines'],
    ['app.log', 'What broke the build?', 'ERROR'],
    ['events.jsonl', 'Which level is the slowest on average?', '• error: 60'],
    ['expenses.csv', 'How many expenses are under $1k?', 'has 4 rows where Amount is under 1000'],
    ['stock.csv', 'Which rows are out of stock?', 'has 1 row', [3]],
    ['stock.csv', 'Which rows cost less than $8?', 'has 1 row', [2]],
    ['sport.csv', 'How many rows are Running?', /has 2 rows.*\nThat does not count “Trail Running”/],
    ['access.log', 'Summarise this log', '• status: 200, 404 and 503'],
    ['movies.csv', 'What is the highest rated movie?', 'is 9,', [2]],
    ['java.log', 'How many NullPointerExceptions are there?', 'has 10 lines'],
    ['java.log', 'How many timeouts were there?', 'has 20 lines'],
    ['story.md', 'How many times is Tom mentioned?', '1 time as a whole word'],
  ])('%s: %s', async (name, question, expected, numbers?: number[]) => {
    const { answer, session } = await askAbout(name, question);
    expect(answer).toMatch(expected);
    expect(session.stop.reason).toBe('answered');
    if (numbers) expect(lineNumbers(answer)).toEqual(numbers);
  });

  it('gets the same answer whether the file is in the window or behind a handle', async () => {
    const inWindow = await askAbout('orders.csv', 'Which orders failed?', 'none');
    const stored = await askAbout('orders.csv', 'Which orders failed?');
    expect([inWindow.session.handles.size, stored.session.handles.size]).toEqual([0, 1]);
    expect(inWindow.answer).toBe(stored.answer);
  });

  it('is not answered from a file whose middle was cut out', async () => {
    const { answer } = await ask('How many rows?', { 'orders.csv': orders(5000) }, { policy: 'truncate' });
    expect(answer).toMatch(/^I can't answer that\. The middle of orders\.csv was cut out/);
  });
});

describe('a question that is beyond the rules', () => {
  it.each([
    ['orders.csv', 'How many orders failed last Tuesday?', 'no rule for “Tuesday”'],
    ['orders.csv', 'How many orders shipped in March?', 'order_date may not say when'],
    ['orders.csv', 'How many lamps are there?', 'the total of quantity'],
    ['orders.csv', 'What is the total price?', 'unit_price times quantity'],
    ['orders.csv', 'What is the most expensive order?', 'unit_price times quantity'],
    ['orders.csv', 'How many orders came from us?', 'more than one way'],
    ['orders.csv', 'Top 3 countries', 'by which column'],
    ['orders.csv', 'Which countries never failed?', 'only a row at a time'],
    ['orders.csv', 'How many rows? Which failed?', 'one question at a time'],
    ['bank.csv', 'What is the total amount?', 'differ in currency'],
    ['bank.csv', 'Which row is the most expensive?', 'are negative'],
    ['bank.csv', 'Which payee has the highest rank?', 'may be 1'],
    ['app.log', 'Are there any exceptions?', 'other names'],
    ['app.log', 'How do I fix this?', 'It takes understanding'],
    ['clean.log', 'What was the last error?', 'cannot tell what it means there'],
    ['clean.log', 'Why did the build fail?', 'no clear sign of a failure'],
    ['plain.log', 'How many errors are there?', 'has a log level'],
    ['java.log', 'How many errors were there on June 1?', 'in UTC or with no zone'],
    ['sport.csv', 'How many runs did I do?', '1 row with such a value inside'],
    ['movies.csv', 'How many movies have the genre Comedy?', '2 rows with such a value inside'],
    ['java.log', 'Any OOMKilled?', 'put it in quotation marks'],
    ['expenses.csv', 'How many expenses does John have?', 'in several names'],
    ['expenses.csv', 'Show the expenses on 01/02/2025', '01/02/2025'],
    ['unclear.csv', 'How many rows are in March?', 'whether the day or the month comes first'],
    ['unclear.csv', 'How much did I spend?', 'no rule for “spend”'],
    ['letter.txt', 'Is there anything unusual in this document?', 'not a log or a table'],
    ['story.md', 'What went wrong?', 'no clear sign of a failure'],
    ['story.md', 'Is cat mentioned?', 'only inside longer words'],
    ['story.md', 'Does it contain profanity?', 'put it in quotation marks'],
    ['story.md', 'Does it mention "leave the light"?', 'from one line to the next'],
  ])('%s: %s', async (name, question, reason) => {
    const { answer, session } = await askAbout(name, question);
    expect(answer).toMatch(/^I can't answer that\.[^]*A language model may be able to answer\.$/);
    expect(answer).toContain(reason);
    expect(session.stop.reason).toBe('unanswered');
  });

  it('gives no total if one of the files cannot be counted', async () => {
    const files = { 'a.log': appLog, 'b.log': appLog, 'c.log': FILES['plain.log'] };
    const { answer, session } = await ask('How many errors are there?', files);
    expect(answer).toMatch(/^I can't answer that for every file\.\n\na\.log has 30 lines/);
    expect(session.stop.reason).toBe('unanswered');
  });
});

describe('a conversation', () => {
  it('remembers the first file after a second is attached', async () => {
    const { followUp, session } = await askAbout('orders.csv', 'What does it all mean?');
    expect(await followUp('How many errors are in this file?', { 'app.log': appLog })).toMatch(
      /^app\.log has 30 lines/,
    );
    expect(await followUp('How many orders failed?')).toMatch(/^orders\.csv has 3 rows/);
    expect(await followUp('How many rows are in the first file?')).toBe('orders.csv has 600 rows.');
    expect(await followUp('How many errors are there?', { 'b.log': appLog })).toContain('b.log has 30 lines');
    expect(session.stop.reason).toBe('answered');
  });

  it('remembers a later file after a compaction', async () => {
    const { followUp, session } = await ask('How many errors?', { 'a.log': appLog }, { budget: 4000 });
    await followUp('How many errors?', { 'b.log': appLog });
    for (const line of [100, 200, 300]) await followUp(`Show lines ${line} to ${line + 20} of a.log`);
    expect(session.main.edits.some(({ edit }) => edit.move === 'compact')).toBe(true);
    expect(await followUp('How many warnings?')).toMatch(/^Together, these 2 files have 2 lines/);
  });

  it('quotes memory and knowledge files beside an attached one', async () => {
    const memory = transientMemory({
      files: { 'AGENTS.md': 'The valve supplier is Acme.' },
      knowledge: { 'valves.md': 'Valve 9 sticks in winter.' },
    });
    const { answer } = await ask(
      'Who is the valve supplier?',
      { 'app.log': appLog },
      { policy: 'memory', memory },
    );
    expect(answer).toMatch(/AGENTS\.md.*\n.*supplier is Acme[^]*valves\.md.*\n.*Valve 9 sticks/);
  });
});

const dropped = (name: string, bytes: Uint8Array) => ({ name, blob: new Blob([bytes.slice()]) });

it('counts across the logs in a .zip and a .gz', async () => {
  const log = toUtf8(appLog);
  const opened = await openArchives([
    dropped('logs.zip', zipSync({ 'web/app.log': log, 'db/app.log': log })),
    dropped('old.log.gz', gzipSync(log)),
  ]);
  const files = await Promise.all(opened.map(async ({ name, blob }) => [name, await blob.text()]));
  const { answer } = await ask('How many errors are there?', Object.fromEntries(files));
  expect(answer).toMatch(/^Together, these 3 files have 90 lines labelled error/);
});

describe('suggested questions', () => {
  it.each([...Object.keys(FILES).map((name) => [[name]]), [['orders.csv', 'app.log']]])(
    'are all answered, for %s',
    async (names) => {
      const questions = await suggestedQuestions(names.map((name) => dropped(name, toUtf8(FILES[name]))));
      expect(questions.length).toBeGreaterThan(1);
      for (const question of questions) {
        const { session } = await ask(question, Object.fromEntries(names.map((name) => [name, FILES[name]])));
        expect(session.stop.reason, question).toBe('answered');
      }
    },
  );

  it('are not made for an empty file', async () => {
    expect(await suggestedQuestions([dropped('a.log', new Uint8Array())])).toEqual([]);
  });
});
