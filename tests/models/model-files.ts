// Real models as GGUF files, and llama.cpp to run them. Both are kept between runs, outside the project.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** docs/small-models.md names this build. */
const LLAMA_CPP = '9222';
const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'spillway-models');
const TOOLS = join(CACHE, `llama.cpp-${LLAMA_CPP}`);
const run = promisify(execFile);

export interface ModelFile {
  /** Its name on Hugging Face. */
  name: string;
  quantisation: string;
}

export const MODELS = {
  tiny: { name: 'HuggingFaceTB/SmolLM2-135M-Instruct', quantisation: 'Q8_0' },
  small: { name: 'HuggingFaceTB/SmolLM2-360M-Instruct', quantisation: 'Q8_0' },
  large: { name: 'HuggingFaceTB/SmolLM2-1.7B-Instruct', quantisation: 'Q4_0' },
  embeddings: { name: 'sentence-transformers/all-MiniLM-L6-v2', quantisation: 'Q8_0' },
} satisfies Record<string, ModelFile>;

export const labelOf = ({ name, quantisation }: ModelFile) => `${name.split('/')[1]}-${quantisation}`;
const pathOf = (model: ModelFile) => join(CACHE, `${labelOf(model)}.gguf`);

/** The path of one of llama.cpp's programs. The first use installs them from conda-forge, which needs micromamba. */
export async function program(name: string) {
  const stamp = join(TOOLS, 'installed');
  if (!existsSync(stamp)) {
    const packages = [`llama.cpp=${LLAMA_CPP}=cpu*`, 'gguf', 'huggingface_hub'];
    await run('micromamba', [
      'create',
      '-qy',
      '-p',
      TOOLS,
      '--override-channels',
      '-c',
      'conda-forge',
      ...packages,
    ]);
    writeFileSync(stamp, '');
  }
  return join(TOOLS, 'bin', name);
}

/** Why a model cannot be had here, or undefined if it can. That is the only reason for which a test may skip. */
export async function whyUnavailable(model: ModelFile) {
  if (existsSync(pathOf(model))) return undefined;
  const url = `${process.env.HF_ENDPOINT ?? 'https://huggingface.co'}/${model.name}/resolve/main/config.json`;
  const response = await fetch(url, { signal: AbortSignal.timeout(60_000) }).catch(() => undefined);
  if (response?.ok) return undefined;
  return `${model.name} cannot be downloaded here (${response ? `HTTP ${response.status}` : 'no connection'}).`;
}

/** The path of a model's file. The first use downloads the model and converts it. */
export async function ggufOf(model: ModelFile) {
  const path = pathOf(model);
  if (existsSync(path)) return path;
  mkdirSync(CACHE, { recursive: true });
  const [whole, quantised] = [`${path}.${process.pid}.whole`, `${path}.${process.pid}.part`];
  try {
    await run(await program('python'), [join(import.meta.dirname, 'to-gguf.py'), model.name, whole]);
    await run(await program('llama-quantize'), [whole, quantised, model.quantisation]);
    renameSync(quantised, path);
  } finally {
    for (const each of [whole, quantised]) rmSync(each, { force: true });
  }
  return path;
}
