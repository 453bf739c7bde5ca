import { InputError } from '../../../core/text/errors';
import { formatBytes } from '../../../core/text/format';
import type { ModelKind } from './catalogue';
import { ggufHeaderOf, type GgufHeader } from './gguf-header';

/** The runtime reads a file with 32-bit offsets. */
const LARGEST_BYTES = 2 ** 31 - 1;
/** llama.cpp's pooling type for a model that scores pairs of texts, and gives no vector. */
const RERANKS = 4;

const WRONG_KIND: Record<ModelKind, string> = {
  chat: 'is an embeddings model, which cannot write text. Add it under “Search by meaning” in Settings.',
  embeddings:
    'is a chat model, which cannot search by meaning. Add it under “Models in this browser” in Settings.',
};

const COPY_AGAIN = 'Download or copy it again, and wait until that has finished.';

/** Throws, with the reason, unless this is a whole GGUF file that holds a model of this kind. */
export async function checkModelFile(file: Blob, name: string, kind: ModelKind): Promise<void> {
  const fault = await faultOf(file, kind);
  if (fault) throw new InputError(`${name} ${fault}`);
}

async function faultOf(file: Blob, kind: ModelKind): Promise<string | undefined> {
  const start = await file.slice(0, 64).text();
  if (!start.startsWith('GGUF')) return `is not a GGUF model file. ${adviceOn(start)}`;
  if (file.size > LARGEST_BYTES) {
    return `is ${formatBytes(file.size)}, and a browser can run at most ${formatBytes(LARGEST_BYTES)}. Choose a smaller file, or run it on a local server.`;
  }
  const header = await ggufHeaderOf(file);
  if (!header) return `is cut short or damaged. ${COPY_AGAIN}`;
  if (file.size < header.leastBytes)
    return `is cut short: its last ${formatBytes(header.leastBytes - file.size)} is missing. ${COPY_AGAIN}`;
  if (header.metadata['split.count'] > 1)
    return 'is one part of a model that is split over several files. Choose a model that is a single file.';
  const found = kindOf(header);
  if (found) return found === kind ? undefined : WRONG_KIND[kind];
  return kind === 'chat'
    ? 'is not a model that can chat: it has no chat template. Choose an “Instruct” or “Chat” model.'
    : 'is not an embeddings model: it does not say how to turn a text into one vector.';
}

function adviceOn(start: string): string {
  if (start === '') return 'It is empty.';
  if (start.startsWith('PK'))
    return 'It is a zip archive, or a PyTorch model. If it holds a GGUF file, unpack it first.';
  if (/^\s*<|^version https:\/\/git-lfs/.test(start))
    return 'It is a web page or a link that was saved in place of the model. Download the file itself.';
  return 'Other formats, such as safetensors and ONNX, do not run here. Look for a GGUF version of the model.';
}

function kindOf({ metadata }: GgufHeader): ModelKind | undefined {
  const pooling = metadata[`${metadata['general.architecture']}.pooling_type`];
  // An embeddings model that was made from a chat model keeps its template, so pooling decides.
  if (pooling) return pooling === RERANKS ? undefined : 'embeddings';
  return metadata['tokenizer.chat_template'] ? 'chat' : undefined;
}
