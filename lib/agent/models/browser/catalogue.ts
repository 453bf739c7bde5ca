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
