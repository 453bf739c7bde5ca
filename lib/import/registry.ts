import { LOCATIONS, type TranscriptLocation } from '../core/session/transcript-formats';
import { InputError } from '../core/text/errors';
import { formatList } from '../core/text/format';
import { amp } from './formats/amp';
import { anthropicMessages } from './formats/anthropic-messages';
import { atif } from './formats/atif';
import { claudeCode } from './formats/claude-code';
import { cline } from './formats/cline';
import { codex } from './formats/codex';
import { codexExec } from './formats/codex-exec';
import { copilot } from './formats/copilot';
import { cursor } from './formats/cursor';
import { droid } from './formats/droid';
import { geminiCli } from './formats/gemini-cli';
import { goose } from './formats/goose';
import { har } from './formats/har';
import { inspect } from './formats/inspect';
import { langChain } from './formats/langchain';
import { langfuse } from './formats/langfuse';
import { langSmith } from './formats/langsmith';
import { miniSweAgent } from './formats/mini-swe-agent';
import { openAiChat } from './formats/openai-chat';
import { openAiResponses } from './formats/openai-responses';
import { opencode } from './formats/opencode';
import { openHands } from './formats/openhands';
import { openTelemetry } from './formats/otel';
import { pi } from './formats/pi';
import { qwenCode } from './formats/qwen-code';
import { sdkSteps } from './formats/sdk-steps';
import { sweAgent } from './formats/swe-agent';
import { vercelAi } from './formats/vercel-ai';
import { vsCodeChat } from './formats/vscode-chat';
import type { Importer } from './importer';

/** The first that detects a file reads it. Plain message lists come last, since other formats wrap them. */
export const IMPORTERS: readonly Importer[] = [
  // Formats that belong to one harness or standard.
  // Qwen Code's records look like Claude Code's.
  qwenCode,
  claudeCode,
  codex,
  codexExec,
  droid,
  pi,
  geminiCli,
  opencode,
  openHands,
  sweAgent,
  miniSweAgent,
  atif,
  copilot,
  vsCodeChat,
  amp,
  goose,
  inspect,
  langfuse,
  langSmith,
  openTelemetry,
  har,
  sdkSteps,
  cline,
  cursor,
  // Plain message lists.
  langChain,
  vercelAi,
  openAiResponses,
  anthropicMessages,
  openAiChat,
];

const namesOf = (kind: TranscriptLocation['kind']): string =>
  formatList(LOCATIONS.filter((location) => location.kind === kind).map(({ name }) => name));

/** The file is sound, but no importer knows it. */
export class UnknownFormatError extends InputError {
  override name = 'UnknownFormatError';

  constructor(subject: string) {
    super(
      `${subject} a transcript in a known format. The known formats are the sessions of ${namesOf('agent')}. ` +
        `Spillway also reads logs (${namesOf('log')}) and lists of messages (${namesOf('messages')}).`,
    );
  }
}
