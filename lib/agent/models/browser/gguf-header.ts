import { ggufMetadata } from 'hyllama';

/** The header holds the vocabulary, which takes about 15 MB in the largest. */
const HEADER_BYTES = 32_000_000;

/** Bits for each weight, by ggml's number for a tensor's type. A rarer type counts as one bit, which none is below. */
const BITS: Record<number, number | undefined> = {
  0: 32, // F32
  1: 16, // F16
  2: 4.5, // Q4_0
  3: 5, // Q4_1
  6: 5.5, // Q5_0
  7: 6, // Q5_1
  8: 8.5, // Q8_0
  10: 2.625, // Q2_K
  11: 3.4375, // Q3_K
  12: 4.5, // Q4_K
  13: 5.5, // Q5_K
  14: 6.5625, // Q6_K
  20: 4.5, // IQ4_NL
  23: 4.25, // IQ4_XS
  30: 16, // BF16
};

type Parsed = ReturnType<typeof ggufMetadata>;

export interface GgufHeader {
  metadata: Parsed['metadata'];
  /** Where the last tensor ends. A shorter file is cut. */
  leastBytes: number;
}

/** Gives nothing if the header is cut or damaged. */
export async function ggufHeaderOf(file: Blob): Promise<GgufHeader | undefined> {
  const bytes = await file.slice(0, HEADER_BYTES).arrayBuffer();
  try {
    const parsed = ggufMetadata(bytes);
    const ends = parsed.tensorInfos.map(
      ({ offset, shape, type }) =>
        Number(offset) + (shape.reduce((all, side) => all * Number(side), 1) * (BITS[type] ?? 1)) / 8,
    );
    return { metadata: parsed.metadata, leastBytes: dataStart(bytes, parsed) + Math.max(0, ...ends) };
  } catch {
    return undefined;
  }
}

/** Offsets count from the header's end, which hyllama does not give. So this finds the header's last record. */
function dataStart(bytes: ArrayBuffer, { metadata, tensorInfos }: Parsed): number {
  const last = tensorInfos.at(-1);
  if (!last) return 0;
  // A name follows its length, which takes eight bytes. After it come the rank, the shape, the type and the offset.
  const name = String.fromCharCode(last.name.length).padEnd(8, '\0') + last.name;
  const end = new TextDecoder('latin1').decode(bytes).indexOf(name) + name.length + 16 + 8 * last.nDims;
  const alignment = metadata['general.alignment'] ?? 32;
  return Math.ceil(end / alignment) * alignment;
}
