import type { Sent } from '../../core/session/events';
import type { Reasoning } from '../../core/session/request';
import { callsInChunks, usageOf } from '../../wire/sdk/response';
import { detailsSeal, encryptedSeal, signatureSeal } from '../../wire/sdk/seals';
import { timingIn } from '../../wire/sdk/timing';
import type { SdkFinish, SdkStream } from '../../wire/sdk/types';
import type { ModelResponse, TextListener } from '../model';
import { whyUnfinished } from './endings';
import type { Secrets } from './secrets';
import { cutShort } from './transport';

/** Gathers a streamed response. Throws if the stream breaks off. */
export async function readResponse(
  stream: SdkStream,
  secrets: Secrets,
  onText?: TextListener,
): Promise<ModelResponse & Pick<Sent, 'timing'>> {
  const reasoning: Reasoning[] = [];
  const sdkCalls: ModelResponse['calls'] = [];
  const chunks: unknown[] = [];
  const live = new LiveText(secrets, onText);
  let text = '';
  let finish: SdkFinish | undefined;

  const reader = stream.getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const part = read.value;
    if (part.type === 'error') throw part.error;
    if (part.type === 'raw') chunks.push(part.rawValue);
    if (part.type === 'finish') finish = part;
    if (part.type === 'text-end' || part.type === 'reasoning-end') live.flush();
    if (part.type === 'text-delta') {
      text += part.delta;
      live.add(part.delta, 'assistant');
    }
    if (part.type === 'reasoning-start')
      reasoning.push({ text: '', ...signatureSeal(part.providerMetadata) });
    if (part.type === 'reasoning-delta') {
      const thought = reasoning[reasoning.length - 1];
      Object.assign(thought, { text: thought.text + part.delta }, signatureSeal(part.providerMetadata));
      live.add(part.delta, 'reasoning');
    }
    if (part.type === 'reasoning-end') {
      Object.assign(reasoning[reasoning.length - 1], encryptedSeal(part.providerMetadata));
    }
    if (part.type === 'tool-call') {
      const [id, tool, args] = [part.toolCallId, part.toolName, part.input].map((each) => secrets.hide(each));
      sdkCalls.push({ id, tool, arguments: args, ...signatureSeal(part.providerMetadata) });
    }
  }
  if (!finish) throw cutShort('the stream ended early');

  const calls = chunks.length > 0 ? callsInChunks(chunks, (each) => secrets.hide(each)) : sdkCalls;
  const details = detailsSeal(finish.providerMetadata, (each) => secrets.hide(each));
  if (details) reasoning[0] = { text: reasoning[0]?.text ?? '', seal: details };
  const unfinished = whyUnfinished(finish, { text, calls }, secrets);
  return {
    reasoning: reasoning.map((thought) => ({ ...thought, text: secrets.hide(thought.text) })),
    text: secrets.hide(text),
    // Calls in an unfinished response are dropped: a cut call can still parse, and would run with arguments
    // missing.
    calls: unfinished ? [] : calls,
    usage: usageOf(finish),
    unfinished,
    timing: timingIn(finish.providerMetadata),
  };
}

/** Passes text on as it comes, but never a key, even one that is split between deltas. */
class LiveText {
  private held = '';
  private kind: Parameters<TextListener>[1] = 'assistant';

  constructor(
    private readonly secrets: Secrets,
    private readonly onText?: TextListener,
  ) {}

  add(delta: string, kind: LiveText['kind']): void {
    const [shown, held] = this.secrets.split(this.held + delta);
    this.held = held;
    this.kind = kind;
    if (shown) this.onText?.(shown, kind);
  }

  flush(): void {
    if (this.held) this.onText?.(this.held, this.kind);
    this.held = '';
  }
}
