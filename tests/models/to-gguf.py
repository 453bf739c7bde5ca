"""Downloads a Llama or BERT model from Hugging Face and writes it as GGUF: to-gguf.py OWNER/NAME OUT.gguf

llama.cpp's own converter needs PyTorch, which is several gigabytes. These two architectures need only its `gguf`
package, since their weights are copied as they are.
"""

import json
import sys
import tempfile
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import hf_hub_download

name, out = sys.argv[1:]
download = tempfile.TemporaryDirectory(dir=Path(out).parent)
folder = Path(download.name)
for file in ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]:
    hf_hub_download(name, file, local_dir=folder)
config = json.loads((folder / "config.json").read_text())
tokenizer = json.loads((folder / "tokenizer.json").read_text())
is_bert = config["model_type"] == "bert"
heads, layers = config["num_attention_heads"], config["num_hidden_layers"]

writer = gguf.GGUFWriter(out, config["model_type"])
writer.add_name(name.split("/")[1])
writer.add_block_count(layers)
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads)

ids = tokenizer["model"]["vocab"]
tokens = sorted(ids, key=ids.get)
special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
if is_bert:
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_token_type_count(config["type_vocab_size"])
    writer.add_tokenizer_model("bert")
    # llama.cpp marks the start of a word, where WordPiece marks the rest of it.
    tokens = [t if t in special else t[2:] if t.startswith("##") else "\u2581" + t for t in tokens]
else:
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // heads)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_add_bos_token(False)
writer.add_token_list(tokens)
gguf.SpecialVocab(folder, load_merges=not is_bert).add_to_gguf(writer)


def interleaved(weights, heads):
    """Hugging Face keeps the two halves of each rotary pair apart, and llama.cpp side by side."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


raw = np.memmap(folder / "model.safetensors", mode="r")
start = 8 + int(raw[:8].view("<u8")[0])
names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT if is_bert else gguf.MODEL_ARCH.LLAMA, layers)
for key, tensor in json.loads(raw[8:start].tobytes()).items():
    if key == "__metadata__" or key.startswith("pooler.") or key.endswith("position_ids"):
        continue
    first, last = tensor["data_offsets"]
    data = raw[start + first : start + last].view({"BF16": "<u2", "F32": "<f4"}[tensor["dtype"]])
    data = data.reshape(tensor["shape"])
    if key.endswith("q_proj.weight"):
        data = interleaved(data, heads)
    if key.endswith("k_proj.weight"):
        data = interleaved(data, config["num_key_value_heads"])
    if data.dtype == np.uint16 and data.ndim == 1:
        data = (data.astype("<u4") << 16).view("<f4")
    kind = gguf.GGMLQuantizationType.BF16 if data.dtype == np.uint16 else None
    writer.add_tensor(names.get_name(key, try_suffixes=(".weight", ".bias")), data, raw_dtype=kind)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
