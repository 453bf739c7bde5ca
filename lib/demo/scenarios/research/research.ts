import { z } from 'zod';
import { transientMemory } from '../../../agent/memory/memory';
import type { Task } from '../../../agent/task';
import { defineTool, type Tool } from '../../../agent/tool';
import { InputError } from '../../../core/text/errors';
import { formatList } from '../../../core/text/format';
import { inDigits } from '../answer-text';
import { RESEARCH_CARD, type Scenario } from '../catalogue';
import { CONCLUSION_RULE, conclusionOf, gradeOf, namesOnly } from '../grading';
import { drawSuppliers, type Supplier } from './library';

const SYSTEM = `You answer questions about a shop's supply contracts. A later document overrides an earlier one, \
but only if both parties signed it, which its last line says.

${CONCLUSION_RULE}`;

/** A number of two or three digits that is not part of a date, a name or a clause's number. */
const PERIOD = /(?<![\w:.#§-]|(?:clause|section|§) )\d{2,3}(?=-day|(?![\w-]|[:.]\d|,? (?:\w+ )?20\d\d\b))/gi;

function createTask(seed: number): Task {
  const suppliers = drawSuppliers(seed);
  const names = suppliers.map(({ name }) => name);
  const soonest = suppliers.reduce((a, b) => (b.days < a.days ? b : a));
  const documents = suppliers.flatMap((supplier) => supplier.documents);
  return {
    title: RESEARCH_CARD.title,
    system: SYSTEM,
    questions: [
      `Find the notice periods now in force with ${formatList(names)}. Which is the shortest, and how many days is it?`,
      'To what address must we send that notice?',
    ],
    tools: contractTools(suppliers),
    // The tools reach the same documents, so a policy with no knowledge base can still do the task.
    memory: transientMemory({
      knowledge: Object.fromEntries(documents.map(({ name, text }) => [name, text])),
    }),
    grade: ([shortest, address]) =>
      gradeOf([
        namesOnly('The supplier', conclusionOf(shortest), [soonest.name], names),
        namesOnly('Its notice period', inDigits(conclusionOf(shortest)), [String(soonest.days)], PERIOD),
        namesOnly('The address', conclusionOf(address), [soonest.address], /[\w-]+@[\w.]*\w/g),
      ]),
  };
}

const contractTools = (suppliers: Supplier[]): Tool[] => [
  defineTool({
    name: 'list_contracts',
    description: "The date, name and title of each of a supplier's documents.",
    parameters: z.object({ supplier: z.string() }),
    title: ({ supplier }) => `${supplier} documents`,
    run({ supplier }) {
      const known = suppliers.find(({ name }) => name.toLowerCase() === supplier.toLowerCase());
      if (known) return known.documents.map(({ date, name, title }) => `${date} ${name} ${title}`).join('\n');
      const names = suppliers.map(({ name }) => name).join(', ');
      throw new InputError(`There is no supplier "${supplier}". The suppliers are: ${names}.`);
    },
  }),
  defineTool({
    name: 'read_contract',
    description: 'The whole of a document that list_contracts names.',
    parameters: z.object({ name: z.string() }),
    title: ({ name }) => name,
    run({ name }) {
      const known = suppliers
        .flatMap(({ documents }) => documents)
        .find((document) => document.name === name);
      if (known) return known.text;
      throw new InputError(`There is no document "${name}". list_contracts names them all.`);
    },
  }),
];

export const research: Scenario = { ...RESEARCH_CARD, startsAt: Date.UTC(2026, 4, 6, 10), createTask };
