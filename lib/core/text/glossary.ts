// The one list of terms. `<Term>`, the glossary on screen and docs/glossary.md all show these definitions. After a
// change, rewrite the page with `npx vitest run tests/unit/text/glossary.test.ts -u`.

type Entry = readonly [term: string, definition: string];

const THE_WINDOW = {
  token: [
    'Token',
    'The unit in which models measure and charge for text: about four characters of English. 12k is 12,000 tokens, and 1M is a million.',
  ],
  agent: [
    'Agent',
    'A program that works on a task by calling a language model again and again, and running the tools that the model asks for.',
  ],
  tool: [
    'Tool',
    'Something that a model can ask its agent to do, such as read a file. The request is a tool call, and the output is its result.',
  ],
  window: [
    'Context window',
    'All the text that the model is sent on one call: its instructions, the conversation and the tools’ results. The model remembers nothing else.',
  ],
  'context-limit': [
    'Context limit',
    'The most tokens that the context window may hold. Flags, links and files call it the budget.',
  ],
  overflow: [
    'Overflow',
    'A request that is larger than the context limit. It cannot be sent, so the run ends.',
  ],
  step: ['Step', 'One call to the model. Each step sends the whole context window again.'],
  block: ['Block', 'One item in the context window, such as a message, a tool call or a tool’s result.'],
  'system-prompt': ['System prompt', 'The standing instructions at the start of every request.'],
  'tool-definitions': [
    'Tool definitions',
    'The names and descriptions of the tools that the model may call. Every request carries them.',
  ],
  session: ['Session', 'The record of one run of an agent.'],
  fork: ['Fork', 'A copy of a session that continues differently from some step.'],
  thread: [
    'Thread',
    'One conversation within a session, with a context window of its own: the main agent’s or a sub-agent’s.',
  ],
  'sub-agent': [
    'Sub-agent',
    'A second agent to which the main one hands a task. It works in its own context window, and returns only its answer.',
  ],
  harness: ['Harness', 'The program that runs an agent, such as Claude Code.'],
  transcript: ['Transcript', 'Everything that was said and done in a session, or the file that holds it.'],
  finding: [
    'Finding',
    'A problem that Spillway noticed in a session, such as a result that was fetched twice.',
  ],
  loop: ['Loop', 'The same tool call, again and again, with the same result.'],
  'api-key': [
    'API key',
    'A secret that a model’s provider gives you, so that it knows whom to charge. A model on your own computer needs none.',
  ],
  gguf: [
    'GGUF file',
    'A whole model in one file whose name ends in .gguf, as llama.cpp and LM Studio use. Hugging Face has many.',
  ],
  mcp: ['MCP', 'The Model Context Protocol: a standard way for another program to offer tools to an agent.'],
} satisfies Record<string, Entry>;

const MAKING_ROOM = {
  policy: ['Policy', 'The rules that decide what stays in the context window, and what is cut or moved out.'],
  preset: ['Preset', 'A policy that comes with Spillway.'],
  offload: [
    'Offloading',
    'Storing a large result outside the context window. The model gets a short pointer in its place, and can read parts back.',
  ],
  payload: ['Payload', 'The full content of a result that is stored outside the context window.'],
  handle: ['Handle', 'The short name by which the model asks for a stored result, such as h_ee4f.'],
  digest: [
    'Digest',
    'A description of a stored result, made by code and not by a model: its size, its common patterns and its unusual lines.',
  ],
  pointer: [
    'Pointer',
    'The short text that the model gets in place of a large result. It says what the result holds, and how to read more of it.',
  ],
  reader: ['Reader', 'A tool with which the model searches or reads part of a stored result.'],
  retrieval: ['Retrieval', 'A part of a stored result that the model read back into its context window.'],
  embeddings: [
    'Embeddings model',
    'A model that turns a text into a list of numbers, called a vector. Texts that mean much the same get similar vectors.',
  ],
  edit: ['Edit', 'Any change to the context window other than adding to its end.'],
  compaction: [
    'Compaction',
    'Replacing the earlier conversation with a summary, to make room. The model no longer sees what the summary leaves out.',
  ],
  archive: ['Archive', 'A stored copy of what a compaction replaced, which the model can read back.'],
  truncation: ['Truncation', 'Cutting a result down to a set size. What is cut is lost.'],
  clearing: ['Clearing', 'Deleting an old result from the context window, and keeping no copy.'],
  ageing: [
    'Ageing out',
    'Moving an old result out of the context window into storage. One line stays, so that the model can read it back.',
  ],
  reminder: [
    'Reminder',
    'A message that tells the model that its context window is filling, so that it can make room.',
  ],
  pinned: ['Pinned', 'Said of a block that no policy may remove, such as the system prompt.'],
  memory: [
    'Memory',
    'Notes and files that an agent keeps apart from the conversation, so that they outlast a compaction or the session.',
  ],
  scratchpad: [
    'Scratchpad',
    'A short note that the model keeps for itself, and that always stays in its context window.',
  ],
  'memory-file': [
    'Memory file',
    'A file, such as AGENTS.md, that is put into the context window at the start of each session.',
  ],
  threshold: [
    'Threshold',
    'The size above which a policy moves a result out of the context window, or cuts it.',
  ],
  trace: [
    'Trace',
    'Following one piece of text through a session. At each step it is visible in the context window, reachable in a stored result, or lost.',
  ],
} satisfies Record<string, Entry>;

const YOUR_OWN_AGENT = {
  gateway: ['Gateway', 'A server on your computer that stands between an agent and its model’s provider.'],
  upstream: ['Upstream', 'The provider to which the gateway passes each request on.'],
  hook: ['Hook', 'A command that an agent runs after each tool call, and that may change the result.'],
  'live-session': ['Live session', 'A session that Spillway recorded while another program’s agent ran.'],
  store: ['Store', 'The folder on your disk in which Spillway keeps live sessions and their stored results.'],
  'side-call': [
    'Side call',
    'A model call that an agent makes beside its conversation, such as one to choose a title.',
  ],
  'held-out': [
    'Held out',
    'Said of a conversation that is recorded with no policy, so that those with a policy can be compared with it.',
  ],
} satisfies Record<string, Entry>;

const TESTING_AND_COST = {
  scenario: ['Scenario', 'A task that comes with Spillway, and has a known answer.'],
  grader: ['Grader', 'The code that marks the answer to a scenario.'],
  seed: ['Seed', 'A number that picks one variant of a scenario. The same seed always gives the same task.'],
  'built-in-agent': [
    'Built-in agent',
    'A stand-in for a language model, made of fixed rules. It needs no key, and sees only what a model would be sent.',
  ],
  'what-if': [
    'What-if',
    'A replay of a recorded session under another policy or context limit, to estimate what would have changed. It calls no model.',
  ],
  cautious: [
    'Cautious and hopeful',
    'The two ends of a what-if’s estimate. On the cautious one, the agent reads stored results back more often, and reads more of them.',
  ],
  'exact-string': [
    'Exact string',
    'A path, id, number or line of code that the agent copied from earlier in its session. It is lost if the agent could no longer see it or read it back.',
  ],
  'blind-pointer': [
    'Blind pointer',
    'A pointer that says nothing about the result that it stands for. If it does as well as a full one, the digest did not help.',
  ],
  peak: ['Peak', 'The size of the largest request that the model was sent.'],
  'input-tokens': [
    'Input tokens',
    'All that the model was sent, added up over every step. Text that stays for ten steps counts ten times.',
  ],
  'output-tokens': ['Output tokens', 'All that the model wrote, with its reasoning.'],
  'prompt-cache': [
    'Prompt cache',
    'A provider’s discount for the start of a request that it has recently seen. Adding to the end of the context window keeps the discount.',
  ],
  'cache-miss': [
    'Cache miss',
    'The part of a request that the provider had not recently seen, and so gave no discount for.',
  ],
  'cache-break': [
    'Cache break',
    'The loss of the prompt cache’s discount through an edit. Everything after the edit, and sometimes before it, is charged in full again.',
  ],
  'fresh-input': ['Fresh input', 'Input that was neither read from the prompt cache nor written to it.'],
  'fixed-overhead': [
    'Fixed overhead',
    'What every request carries before the conversation: the system prompt, the tool definitions and instruction files.',
  ],
  counted: ['Counted', 'Spillway counted these tokens in the text. A provider’s own count may differ.'],
  reported: ['Reported', 'The model’s provider reported these tokens.'],
  estimated: ['Estimated', 'This figure comes from a replay of the session, and not from a real run.'],
  unaccounted: [
    'Unaccounted',
    'Tokens that the provider reported, but that the transcript does not show. They are usually the system prompt and the tool definitions.',
  ],
} satisfies Record<string, Entry>;

/** The terms under their headings, in the order in which to read them. */
export const GLOSSARY_SECTIONS: Record<string, Record<string, Entry>> = {
  'The window': THE_WINDOW,
  'Making room': MAKING_ROOM,
  'Your own agent': YOUR_OWN_AGENT,
  'Testing and cost': TESTING_AND_COST,
};

export const GLOSSARY = { ...THE_WINDOW, ...MAKING_ROOM, ...YOUR_OWN_AGENT, ...TESTING_AND_COST };

export type TermName = keyof typeof GLOSSARY;
