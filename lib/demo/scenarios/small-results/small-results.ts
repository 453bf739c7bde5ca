import { z } from 'zod';
import type { Task } from '../../../agent/task';
import { defineTool } from '../../../agent/tool';
import { InputError } from '../../../core/text/errors';
import { Random } from '../../../core/text/random';
import { SMALL_RESULTS_CARD, type Scenario } from '../catalogue';
import { CONCLUSION_RULE, conclusionOf, gradeOf, namesOnly } from '../grading';

const SYSTEM = `You answer for a hardware warehouse. A packing slip says how many of each item were ordered, \
and how many were packed.

${CONCLUSION_RULE}`;
const ORDERS = 10;
const FINISHES = ['brass', 'steel', 'zinc', 'nylon'];
const GOODS = ['hinge', 'washer', 'bracket', 'wing nut', 'hook', 'castor', 'latch', 'wall plug', 'bolt'];

interface Order {
  id: string;
  slip: string;
  /** The code of the one item of which too few were packed. */
  short: string;
}

function drawOrders(seed: number): Order[] {
  const random = new Random(seed, 'orders');
  const firstNumber = random.int(40_000, 80_000);
  return Array.from({ length: ORDERS }, (_, index) => {
    const id = `ORD-${firstNumber + index}`;
    const codes = Array.from(
      { length: random.int(12, 18) },
      (_, at) => `SKU-${at + 10}${random.int(100, 999)}`,
    );
    const short = random.pick(codes);
    const rows = codes.map((code) => {
      const ordered = random.int(6, 60);
      const packed = code === short ? ordered - random.int(1, 5) : ordered;
      return `- ${code} ${random.pick(FINISHES)} ${random.pick(GOODS)}: ordered ${ordered}, packed ${packed}\n`;
    });
    return { id, short, slip: `Packing slip for ${id}\nBay ${random.int(1, 9)}\n${rows.join('')}` };
  });
}

function createTask(seed: number): Task {
  const orders = drawOrders(seed);
  return {
    title: 'What is missing from the order?',
    system: SYSTEM,
    questions: orders.map(({ id }) => `The customer says that ${id} came short. Give the code of the item.`),
    tools: [
      defineTool({
        name: 'get_packing_slip',
        description: 'The packing slip of an order.',
        parameters: z.object({ order: z.string() }),
        title: ({ order }) => `${order} slip`,
        run({ order }) {
          const slip = orders.find(({ id }) => id === order)?.slip;
          if (!slip) throw new InputError(`There is no order "${order}".`);
          return slip;
        },
      }),
    ],
    grade: (answers) =>
      gradeOf(
        orders.map(({ id, short }, index) =>
          namesOnly(id, conclusionOf(answers[index]), [short], /SKU[ -]?\d+/gi),
        ),
      ),
  };
}

export const smallResults: Scenario = {
  ...SMALL_RESULTS_CARD,
  startsAt: Date.UTC(2026, 5, 2, 10),
  createTask,
};
