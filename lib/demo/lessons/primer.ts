/** The first lesson, which is made of exercises and has no runs. */
export const PRIMER = {
  key: 'tokens',
  title: 'Tokens and the window',
  summary: 'Start here. Type some text, see it as a model does, and watch a model run out of room.',
  parts: [
    {
      title: 'Text becomes tokens',
      intro:
        'A language model does not read letters or words. Text is first cut into tokens: pieces from a fixed list, called its vocabulary. A common word is one token, and a rare one is several.\nType anything, in any language, and watch it being cut.',
      goal: 'Type one word, by itself, that takes three tokens or more',
      explain:
        'A model’s limits and prices are all in tokens, so the same meaning can take more room in one language than in another.',
    },
    {
      title: 'The window fills',
      intro:
        'A model remembers nothing. Each time that it is called, which is one step, it must be sent the whole conversation again. That text is its context window, or window for short.\nThe window may hold only so many tokens: the context limit. A real one is often a thousand times larger than the one here.',
      goal: 'Send three messages',
      explain:
        'Each bar holds all that the last one did, and your new message on top. The grey part is the system prompt: the instructions that every window starts with.',
    },
    {
      title: 'A tool’s result',
      intro:
        'An agent is a program that calls a model step after step, and runs the tools that the model asks for, such as “run the tests”.\nWhatever a tool prints is its result, and goes into the window too. Nobody knows beforehand how long it will be.',
      goal: 'Run the tests until the window is over its limit',
      explain:
        'That is an overflow. The model cannot be sent this window, so the agent has to stop, with its task unfinished.',
    },
  ],
  takeaway:
    'A model sees only its window, and the window has a limit. So something has to decide what stays in it. Those rules are called a policy, and this course is about them.\nIn the next lessons, the built-in agent plays the model. It is made of fixed rules, so it needs no download and always acts the same. The last lesson is on a real model.',
};

export const PRIMER_LIMIT = 200;

export const PRIMER_SYSTEM_PROMPT =
  'You help a programmer. Answer briefly, and run the tests when you are asked to.';

export const PRIMER_EXAMPLES = {
  English: 'The tests failed, and nobody knows why.',
  Japanese: 'テストは失敗しましたが、理由は誰にもわかりません。',
  Hindi: 'टेस्ट विफल हो गए, और कोई नहीं जानता क्यों।',
  Emoji: 'Thanks 👍 🦩 👩🏽‍🚀',
  'A log line': '2031-03-04T09:41:07Z WARN pod/checkout-7d9f4 OOMKilled limit=256Mi',
};

export const PRIMER_TEST_OUTPUT = ['cart', 'coupon', 'invoice', 'refund', 'shipping', 'tax']
  .map((name) => `=== RUN   Test_${name}\n--- PASS: Test_${name} (0.02s)`)
  .join('\n');

/** One piece of text in the primer's window. */
export interface PrimerBlock {
  kind: 'system' | 'user' | 'results';
  text: string;
  tokens: number;
}

const size = (blocks: PrimerBlock[]): number => blocks.reduce((total, { tokens }) => total + tokens, 0);

/** The first block is the system prompt. Each later one makes a step, which sends it and all before it. */
export const primerSteps = (blocks: PrimerBlock[]): { blocks: PrimerBlock[]; tokens: number }[] =>
  blocks.slice(1).map((_, at) => {
    const sent = blocks.slice(0, at + 2);
    return { blocks: sent, tokens: size(sent) };
  });

/** Whether the learner has done what each part asks. */
export function primerGoals(typed: { text: string; tokens: number }, blocks: PrimerBlock[]): boolean[] {
  return [
    /^\S+$/.test(typed.text.trim()) && typed.tokens >= 3,
    blocks.filter(({ kind }) => kind === 'user').length >= 3,
    blocks.at(-1)?.kind === 'results' && size(blocks) > PRIMER_LIMIT,
  ];
}
