import type { FindingKind } from './finding';

/** What each kind of finding is, in words that quote nothing from a session. */
export const FINDING_MEANINGS: Record<FindingKind, string> = {
  loop: 'The agent made the same calls again and again, and got the same results.',
  'failure-streak': 'Every call failed, for three steps or more in a row.',
  interruption: 'The user stopped the agent, or would not let a call run.',
  'fixed-overhead':
    'Much of the input was the system prompt, tool definitions and other text that starts every request.',
  'noisy-command': 'One shell command made much of the tool output, and the agent took nothing from it.',
  'oversized-result': 'One tool result took up much of the window, which every step must send again.',
  'oversized-retrieval': 'The model read a large part of a stored result back into the window.',
  'repeated-fetch': 'The same call returned the same text again.',
  'unopened-handle': 'The model saw the pointer to a stored result, and never read the result itself.',
  'vague-pointer': 'A pointer said almost nothing about the stored result that it stands for.',
  'no-reader': 'The policy stored results, and gave the model no tool that reads them.',
  'copy-not-evicted': 'A result was stored, and also stayed in the window whole.',
  'lost-handle':
    'A result was still stored, but its name had left the window, so the model could not ask for it.',
  'pointless-offload': 'A result was stored, and then about as much was read back, which saved no room.',
  'stale-copy': 'A response quoted a result that was old, or that a newer one contradicted.',
  'lost-update': 'A write to a shared note replaced a version that its writer had never seen.',
  'cache-break': 'An edit in the middle of the window cost more in cache misses than it saved.',
  'compounded-summary': 'A compaction summarised an earlier summary, so the losses add up.',
};
