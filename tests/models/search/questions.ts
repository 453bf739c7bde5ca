// A model wrote these questions, and the handbook, the tickets and the log, before any search was run on them.
// The licence and the manual are other people's texts, read from packages that the lock file pins.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** `answer` is found in one passage only. The question is asked twice: with none of its words, and with some. */
export type Question = [answer: string, inOtherWords: string, inItsWords: string];

const read = (path: string) => readFileSync(join(import.meta.dirname, path), 'utf8');

const FAULTS: Question[] = [
  ['ERROR write /var/lib/pg/wal: no space left on device', 'Did a disk fill up?', 'Is there no space left?'],
  [
    'ERROR x509: certificate has expired or is not yet valid',
    'Was there an SSL problem?',
    'Which certificate expired?',
  ],
  [
    'ERROR java.lang.OutOfMemoryError: Java heap space',
    'Did something exhaust its RAM?',
    'Did Java run out of memory?',
  ],
  [
    'ERROR getaddrinfo ENOTFOUND: cannot resolve hostname ledger.internal',
    'Was there a DNS failure?',
    'Which hostname did not resolve?',
  ],
  [
    'ERROR deadlock detected: transaction 8841 waits for ShareLock',
    'Were two database queries blocking each other?',
    'Was a deadlock detected?',
  ],
  [
    'WARN 412 failed password attempts for root from one address',
    'Was somebody trying to break in?',
    'Were there failed password attempts?',
  ],
  [
    'WARN CPU temperature above threshold, clock throttled',
    'Did a machine overheat?',
    'Was the CPU throttled?',
  ],
  [
    'WARN ntpd: system clock is 94 seconds ahead, stepping',
    'Was the time wrong on a server?',
    'Was the system clock ahead?',
  ],
  [
    'ERROR smtp 550 mailbox unavailable, message bounced',
    'Which email never arrived?',
    'Did a message bounce?',
  ],
  [
    'WARN 429 Too Many Requests, quota exceeded, backing off',
    'Were we rate limited?',
    'Was a quota exceeded?',
  ],
  ['WARN UPS on battery, mains supply lost', 'Was there a power cut?', 'Was the UPS on battery?'],
  [
    'WARN rolling back release 4.18.0 to the previous version',
    'Was a deployment reverted?',
    'Which release was rolled back?',
  ],
];

const ROUTINE = [
  (n: number) => `INFO api GET /v1/orders/${n} 200 ${n % 90}ms`,
  (n: number) => `INFO api POST /v1/basket/${n}/items 201 ${n % 140}ms`,
  (n: number) => `DEBUG cache hit key=product:${n} ttl=${n % 600}`,
  (n: number) => `INFO worker finished job ${n} from queue thumbnails`,
  (n: number) => `INFO auth session ${n} refreshed`,
  (n: number) => `DEBUG pool ${n % 20} of 20 connections in use`,
  (n: number) => `INFO health probe passed for pod web-${n % 12}`,
];

/** Routine lines, with each fault once. It has more passages than one search embeds. */
function serverLog() {
  const lines = Array.from({ length: 1800 }, (_, at) => {
    const n = (Math.imul(at + 1, 2654435761) >>> 0) % 100_000;
    const text = at % 150 === 97 ? FAULTS[Math.floor(at / 150)][0] : ROUTINE[n % ROUTINE.length](n);
    return `${new Date(Date.UTC(2026, 2, 9, 6, 0, at * 7)).toISOString()} ${text}\n`;
  });
  return lines.join('');
}

export const TEXTS: { name: string; text: string; questions: Question[] }[] = [
  {
    name: 'handbook.md',
    text: read('handbook.md'),
    questions: [
      ['27 days of annual leave', 'How much vacation do I get?', 'How many days of annual leave are there?'],
      [
        'certificate from a doctor',
        'What happens when I have the flu?',
        'When do I need a certificate for sickness?',
      ],
      ['up to 26 weeks', 'I am having a baby. What am I entitled to?', 'How long is parental leave?'],
      ['compassionate leave', 'My mother passed away. What now?', 'Is there leave to attend a funeral?'],
      ['Rail fares', 'Who pays for my train ticket?', 'Are hotels reimbursed?'],
      ['three days a week', 'Is it fine to do my job at home?', 'Is remote work allowed?'],
      [
        'lost or stolen laptop',
        'Somebody took my computer on the bus',
        'What do I do about a stolen laptop?',
      ],
      [
        'Gifts from suppliers',
        'A vendor sent me expensive wine. Is that a bribe?',
        'May I accept gifts from suppliers?',
      ],
      ['who resigns', 'How do I quit my job?', 'How much notice must I give?'],
      ['Bullying and harassment', 'A colleague keeps insulting me', 'How do I report bullying?'],
      [
        'eight per cent of salary',
        'How do I save for retirement?',
        'What does the company contribute to my pension?',
      ],
      ['enquiry from a journalist', 'A newspaper reporter phoned me', 'May I speak to a journalist?'],
    ],
  },
  {
    name: 'tickets.jsonl',
    text: read('tickets.jsonl'),
    questions: [
      ['two identical payments', 'Who was billed double?', 'Who was charged twice?'],
      ['was shattered', 'Which item got damaged in transit?', 'What arrived broken?'],
      ['eleven days', 'Whose package is late?', 'Which parcel is stuck at the depot?'],
      ['across the chest', 'Which clothes did not fit?', 'Who wants to exchange a jacket?'],
      ['Under the GDPR', 'Who wants to be forgotten?', 'Who asked us to delete their account?'],
      ['swollen and itchy', 'Did anyone have an allergic reaction?', 'Who got a rash from a cream?'],
      ['melting plastic', 'Is any appliance a fire hazard?', 'Which kettle gave off smoke?'],
      ['SPRING20', 'Whose discount coupon failed?', 'Which voucher code was rejected?'],
      ['swore at', 'Were any delivery staff impolite?', 'Which driver was rude?'],
      ['ninety minutes', 'Who has poor battery life?', 'Which headphones do not last?'],
      ['three phones', 'Was any customer hacked?', 'Who reports an order that they never made?'],
      ['green mould', 'Did anybody receive spoiled food?', 'Which cheese was mouldy?'],
    ],
  },
  { name: 'server.log', text: serverLog(), questions: FAULTS },
  {
    name: 'apache-licence.txt',
    text: read('../../../node_modules/typescript/LICENSE.txt'),
    questions: [
      [
        'litigation against any entity',
        'What happens when I sue over an invention?',
        'What happens after patent litigation?',
      ],
      ['carry prominent notices', 'Do I have to mark my edits?', 'Must modified files carry notices?'],
      [
        'permission to use the trade names',
        'Am I allowed to borrow their brand or logo?',
        'May I use the trademarks?',
      ],
      ['"AS IS" BASIS', 'Is there a guarantee that the software functions?', 'Is there any warranty?'],
      [
        'including negligence',
        'Who pays when a bug ruins my business?',
        'Is a contributor liable for negligence?',
      ],
      ['charge a fee', 'Can I sell paid help to customers?', 'May I charge a fee for support?'],
    ],
  },
  {
    name: 'commander-readme.md',
    text: read('../../../node_modules/commander/Readme.md'),
    questions: [
      [
        'You may specify a required (mandatory) option',
        'How do I force people to supply a setting?',
        'How do I make an option required?',
      ],
      [
        'alternative names for a command',
        'How do I give it a nickname or shorthand?',
        'How do I add an alias for a command?',
      ],
      [
        'You may make an option variadic',
        'How does one switch accept a list of several things?',
        'How do I make an option variadic?',
      ],
      [
        'handling for displaying the command version',
        'How do I show which release is installed?',
        'How do I display the version number?',
      ],
      [
        'coerce the option-argument',
        'How do I convert a string input into an integer?',
        'How do I coerce an option to a type?',
      ],
      [
        'callback hooks to a command for life cycle',
        'How do I run some code ahead of every task?',
        'How do I add life cycle hooks?',
      ],
      [
        'Long descriptions are wrapped',
        'What happens to lengthy paragraphs in a narrow terminal?',
        'Are long descriptions wrapped?',
      ],
      [
        'with a leading `no-`',
        'How do I let people turn a feature off?',
        'How do I define a negatable boolean option?',
      ],
    ],
  },
];
