/** A chat model writes text. An embeddings model turns text into numbers, for search by meaning. */
export type ModelKind = 'chat' | 'embeddings';

/** What is known of any model's file, whether it is downloaded or comes from the user's disk. */
export interface ModelFacts {
  /** It stands for these exact bytes, so another file needs another id. */
  id: string;
  kind: ModelKind;
  name: string;
  bytes: number;
  sha256: string;
}

export interface CatalogueModel extends ModelFacts {
  /** One sentence for someone who is deciding whether to download it. */
  about: string;
  licence: string;
  /** The address of its GGUF file. */
  source: string;
}

/** The models that Spillway offers to download. The first of each kind is the default. */
export const CATALOGUE: CatalogueModel[] = [
  {
    id: 'qwen3-1.7b',
    kind: 'chat',
    name: 'Qwen3 1.7B',
    about: 'It is a small language model that can call tools, and suits a laptop.',
    licence: 'Apache-2.0',
    source:
      'https://huggingface.co/unsloth/Qwen3-1.7B-GGUF/resolve/d7f544eead698dbd1f15126ef60b45a1e1933222/Qwen3-1.7B-Q4_K_M.gguf',
    bytes: 1_107_409_472,
    sha256: 'b139949c5bd74937ad8ed8c8cf3d9ffb1e99c866c823204dc42c0d91fa181897',
  },
  {
    id: 'qwen3-0.6b',
    kind: 'chat',
    name: 'Qwen3 0.6B',
    about: 'It is a very small language model for a slow computer or network, and makes more mistakes.',
    licence: 'Apache-2.0',
    source:
      'https://huggingface.co/unsloth/Qwen3-0.6B-GGUF/resolve/50968a4468ef4233ed78cd7c3de230dd1d61a56b/Qwen3-0.6B-Q4_K_M.gguf',
    bytes: 396_705_472,
    sha256: 'ac2d97712095a558e31573f62f466a3f9d93990898b0ec79d7c974c1780d524a',
  },
  {
    id: 'all-minilm-l6-v2-q8',
    kind: 'embeddings',
    name: 'all-MiniLM-L6-v2',
    about: 'It finds passages of English text that mean the same as a question, even in other words.',
    licence: 'Apache-2.0',
    source:
      'https://huggingface.co/second-state/All-MiniLM-L6-v2-Embedding-GGUF/resolve/544f204f2eaa2d71361ffc74d6df7170285b286a/all-MiniLM-L6-v2-Q8_0.gguf',
    bytes: 25_008_064,
    sha256: '263215c3cadd6e16740741a7624ab4cbb6c8e777688bd5331ecfbf5681c2f8ed',
  },
];

export const catalogueModel = (id: string): CatalogueModel | undefined =>
  CATALOGUE.find((model) => model.id === id);
