import type { Task } from '../../agent/task';

/** What the pages say about a scenario. The cards are kept apart, so that a page loads no scenario's generator. */
export interface ScenarioCard {
  id: string;
  title: string;
  /** A sentence or two for its card on the Scenarios page. */
  description: string;
  budget: number;
  /** Two presets that show its point: one that fails or costs clearly more, and one that passes. */
  contrast: [worse: string, better: string];
  /** Set if the worse of the two passes too, and only costs more. */
  bothPass?: true;
}

export interface Scenario extends ScenarioCard {
  /** Where the virtual clock starts, in milliseconds since 1970. */
  startsAt: number;
  /** Equal seeds give equal tasks, byte for byte, on every machine. */
  createTask(seed: number): Task;
  /** A session that runs first, with the task's memory, and is not graded. */
  createEarlierTask?(seed: number): Task;
}

const CONTEXT_BENCH_BUDGET = 32_768;
/** Every recorded log is over a quarter of this, so it gets a pointer. */
const REAL_LOG_BUDGET = 12_000;

export const INCIDENT_CARD: ScenarioCard = {
  id: 'incident',
  title: 'Why is checkout failing?',
  description:
    'A shop’s checkout is down, and one line in a 40 MB log points to the cause. The agent must find that ' +
    'line, trace it to a recent change, and still remember a detail from its first step.',
  budget: 12_000,
  contrast: ['none', 'spillway'],
};

export const FAILING_BUILD_CARD: ScenarioCard = {
  id: 'failing-build',
  title: 'Which tests fail?',
  description:
    'Two of 340 tests fail, somewhere in the middle of a long output. The start and the end of it say ' +
    'only that something went wrong.',
  budget: 48_000,
  contrast: ['truncate', 'spillway'],
};

export const RED_JOB_CARD: ScenarioCard = {
  id: 'red-job',
  title: 'Why did the job fail?',
  description:
    'A build or a test run has failed, and the agent gets its real output. It is not told which tool ran, ' +
    'or what to look for.',
  budget: REAL_LOG_BUDGET,
  contrast: ['lazy-pointer', 'spillway'],
  bothPass: true,
};

export const GREEN_JOB_CARD: ScenarioCard = {
  id: 'green-job',
  title: 'The job passed, so what is wrong?',
  description:
    'A job passed, but one line among hundreds in its real output shows a fault. That line does not say ' +
    '“error”, so the agent cannot know what to search for.',
  budget: REAL_LOG_BUDGET,
  contrast: ['lazy-pointer', 'spillway'],
  bothPass: true,
};

export const SMALL_RESULTS_CARD: ScenarioCard = {
  id: 'small-results',
  title: 'What is missing from the order?',
  description:
    'The agent needs every word of ten short packing slips. Storing such small results saves no room, and ' +
    'it takes an extra call to read each one back.',
  budget: 12_000,
  contrast: ['eager-offload', 'spillway'],
  bothPass: true,
};

export const STALE_BALANCE_CARD: ScenarioCard = {
  id: 'stale-balance',
  title: 'Can we pay this invoice?',
  description:
    'Six invoices come in while money moves in and out of two accounts. An agent that trusts the balance ' +
    'it saw earlier makes the wrong decision.',
  budget: 4000,
  contrast: ['spillway', 'fresh-facts'],
};

export const PROJECT_MEMORY_CARD: ScenarioCard = {
  id: 'project-memory',
  title: 'What did we learn yesterday?',
  description:
    'On one day, an agent finds a command in a build log, and is told where releases go. On the next, a ' +
    'new session needs both facts. It has only what the first one wrote down.',
  budget: 8000,
  contrast: ['spillway', 'memory'],
};

export const RESEARCH_CARD: ScenarioCard = {
  id: 'research',
  title: 'Which contract ends soonest?',
  description:
    'The answer is spread over 36 documents from six suppliers, which are too much to read at once. Later ' +
    'amendments override the contracts, and drafts do not count.',
  budget: 12_000,
  contrast: ['truncate', 'sub-agents'],
};

export const SHARED_WORKSPACE_CARD: ScenarioCard = {
  id: 'shared-workspace',
  title: 'Three agents write to one note',
  description:
    'Three sub-agents each find one failure, at the same time. They all write to one shared note, ' +
    'which must end up with all three failures.',
  budget: 12_000,
  contrast: ['last-writer-wins', 'sub-agents'],
};

export const TOOL_LOADOUT_CARD: ScenarioCard = {
  id: 'tool-loadout',
  title: '120 tools, and a few are needed',
  description:
    'A support agent needs only a handful of its 120 tools. But the descriptions of all 120 are more than ' +
    'its model can read at once.',
  budget: 8000,
  contrast: ['spillway', 'loadout'],
};

export const NEEDLE_CARD: ScenarioCard = {
  id: 'needle-retention',
  title: 'Keep the marked lines',
  description:
    'A long logbook arrives in parts, with a few marked lines in each. At the end, the agent must repeat ' +
    'every marked line, word for word.',
  budget: CONTEXT_BENCH_BUDGET,
  contrast: ['summarise', 'clm'],
};

export const SUDOKU_CARD: ScenarioCard = {
  id: 'sudoku-sketchpad',
  title: 'Keep a sudoku board up to date',
  description:
    'A player thinks aloud, writes digits and rubs them out. The conversation keeps growing, but all that ' +
    'matters is the 81 cells of the board.',
  budget: CONTEXT_BENCH_BUDGET,
  contrast: ['summarise', 'mem1'],
};

export const KV_CARD: ScenarioCard = {
  id: 'kv-store',
  title: 'Remember thousands of values',
  description:
    'The agent is sent thousands of named values, and may be asked for any of them. Nothing is safe to ' +
    'forget, and they do not all fit.',
  budget: CONTEXT_BENCH_BUDGET,
  contrast: ['clm', 'acm'],
};

export const LOG_CARD: ScenarioCard = {
  id: 'log-triage',
  title: 'Answer questions about a log',
  description:
    'A web server’s log arrives in parts. The agent must then count its errors exactly, and look up one ' +
    'ordinary request.',
  budget: CONTEXT_BENCH_BUDGET,
  contrast: ['summarise', 'spillway'],
};

export const SCENARIO_TOPICS = [
  {
    title: 'What a tool returns',
    cards: [
      INCIDENT_CARD,
      FAILING_BUILD_CARD,
      RED_JOB_CARD,
      GREEN_JOB_CARD,
      SMALL_RESULTS_CARD,
      STALE_BALANCE_CARD,
    ],
  },
  {
    title: 'Memory, sub-agents and many tools',
    cards: [PROJECT_MEMORY_CARD, RESEARCH_CARD, SHARED_WORKSPACE_CARD, TOOL_LOADOUT_CARD],
  },
  {
    title: 'Long conversations, modelled on the benchmark ContextBench',
    cards: [NEEDLE_CARD, SUDOKU_CARD, KV_CARD, LOG_CARD],
  },
];

export const SCENARIO_CARDS: ScenarioCard[] = SCENARIO_TOPICS.flatMap(({ cards }) => cards);
