import { z } from 'zod';
import type { Task } from '../../../agent/task';
import { defineTool, type Tool } from '../../../agent/tool';
import { InputError } from '../../../core/text/errors';
import { formatList } from '../../../core/text/format';
import { RULED_OUT } from '../answer-text';
import { STALE_BALANCE_CARD, type Scenario } from '../catalogue';
import { CONCLUSION_RULE, conclusionOf, gradeOf, namesOnly } from '../grading';
import { balanceOf, drawRounds, isCovered, type Round } from './ledger';

const SYSTEM = `You check invoices for a small firm. An invoice may be paid only if its account has that much \
available at the time. Your tools only read; a colleague makes the payments at the end of the day.

${CONCLUSION_RULE}`;
const PAUSE_MS = 4 * 60_000;
const DECISIONS = ['pay', 'hold'];

/** What a reason says of paying is no decision: "hold, as there is too little to pay it". */
const REASON =
  /\b(?:(?:enough|too little|insufficient|sufficient|funds|money)(?: \w+)? to \w+|until [^.;]*)/gi;
const PAY = '(?:paid|pay|approved?|go ahead)';
const HOLD = '(?:held|hold|reject(?:ed)?|declined?|defer(?:red)?|wait)';

/** Puts each way of saying a decision into the word that was asked for. */
const inTwoWords = (conclusion: string): string =>
  conclusion
    .replace(REASON, '')
    .replace(new RegExp(`(?:${RULED_OUT}|\\bcannot (?:be )?)${PAY}\\b`, 'gi'), ' hold')
    .replace(new RegExp(`\\b${PAY}\\b`, 'gi'), 'pay')
    .replace(new RegExp(`\\b${HOLD}\\b`, 'gi'), 'hold');

const pounds = (pence: number): string => (pence / 100).toFixed(2);

function createTask(seed: number): Task {
  const rounds = drawRounds(seed);
  let asked = 1;
  return {
    title: 'Can we pay this invoice?',
    system: SYSTEM,
    questions: rounds.map(
      ({ invoice }) => `${invoice.id} has come in. Do we pay or hold? Conclude with one word.`,
    ),
    tools: toolsFor(() => rounds.slice(0, asked)),
    pauseMs: PAUSE_MS,
    onAsked: (count) => void (asked = Math.max(1, count)),
    grade: (answers) =>
      gradeOf(
        rounds.map((round, index) =>
          namesOnly(
            round.invoice.id,
            inTwoWords(conclusionOf(answers[index])),
            [isCovered(round) ? 'pay' : 'hold'],
            DECISIONS,
          ),
        ),
      ),
  };
}

const toolsFor = (roundsSoFar: () => Round[]): Tool[] => [
  defineTool({
    name: 'get_invoice',
    description: 'An invoice, with the account that it is drawn on.',
    parameters: z.object({ id: z.string() }),
    title: ({ id }) => id,
    run({ id }) {
      const invoice = roundsSoFar().find((round) => round.invoice.id === id)?.invoice;
      if (!invoice) throw new InputError(`No invoice "${id}" has come in.`);
      return `invoice: ${id}\nfor: ${invoice.what}\namount: ${pounds(invoice.pence)} GBP\naccount: ${invoice.account}\n`;
    },
  }),
  defineTool({
    name: 'get_balance',
    description: "What an account has available now, and today's movements.",
    parameters: z.object({ account: z.string() }),
    changes: true,
    title: ({ account }) => `${account} balance`,
    run({ account }) {
      const { movements } = roundsSoFar().at(-1)!;
      if (!Object.hasOwn(movements, account)) {
        throw new InputError(
          `There is no account "${account}". There are ${formatList(Object.keys(movements))}.`,
        );
      }
      const rows = movements[account].map(({ what, pence }) => `- ${what}: ${pounds(pence)}\n`);
      return `account: ${account}\navailable: ${pounds(balanceOf(movements[account]))} GBP\nmovements:\n${rows.join('')}`;
    },
  }),
];

export const staleBalance: Scenario = {
  ...STALE_BALANCE_CARD,
  startsAt: Date.UTC(2026, 2, 31, 9),
  createTask,
};
