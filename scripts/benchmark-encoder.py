#!/usr/bin/env python3
"""Times an accurate model's whole parse against ONNX Runtime running only its encoder, in int8.

    python scripts/benchmark-encoder.py DATA [--model nl-accurate] [--every 20]

DATA holds text/dutch.tok.gz. The Python needs onnxruntime, onnx, safetensors, tokenizers<1 and
huggingface_hub. Run it on Linux, with nothing else running.

The peer runs as many whole layers as the model uses, with fused attention and normalisation,
on sentences of equal length. Its start-up, its tokeniser and its embeddings are not timed.
"""

import argparse
import gzip
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import tomllib

REPOSITORY = Path(__file__).resolve().parent.parent
BATCH_SUBWORDS = 512


def parse(binary: Path, model: str, text: Path, output: Path, workers: int) -> tuple[float, float]:
    """Returns the CPU seconds and the peak megabytes of a whole command."""
    command = [str(binary), "parse", str(text), "--from", "tokens", "-m", model, "-o", str(output), "-j", str(workers), "--quiet"]
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    if status != 0:
        sys.exit(f"failed: {command}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def write_encoder(folder: Path, layers: int, path: Path) -> None:
    """Writes the first layers as a graph in int8, from embeddings to the last layer's output."""
    # Imported late, or the peak memory of a child process would start at theirs.
    import numpy as np
    from onnx import NodeProto, TensorProto, helper, numpy_helper
    from onnxruntime.quantization import quantize_dynamic
    from safetensors import safe_open

    config = json.loads((folder / "config.json").read_text())
    stored = safe_open(folder / "model.safetensors", "numpy")
    nodes: list[NodeProto] = []
    constants: list[TensorProto] = []

    def constant(layer: int, *names: str) -> str:
        parts = [stored.get_tensor(f"roberta.encoder.layer.{layer}.{name}") for name in names]
        constants.append(numpy_helper.from_array(np.ascontiguousarray(np.concatenate(parts).T), f"constant{len(constants)}"))
        return str(constants[-1].name)

    def apply(operation: str, *inputs: str, heads: int | None = None) -> str:
        domain = "" if operation == "MatMul" else "com.microsoft"
        name = f"node{len(nodes)}"
        nodes.append(helper.make_node(operation, inputs, [name], name=name, domain=domain, num_heads=heads))
        return name

    def close_block(layer: int, block: str, change: str, skipped: str) -> str:
        product = apply("MatMul", change, constant(layer, f"{block}.dense.weight"))
        weights = (constant(layer, f"{block}.{name}") for name in ("LayerNorm.weight", "LayerNorm.bias", "dense.bias"))
        return apply("SkipLayerNormalization", product, skipped, *weights)

    x = "embeddings"
    for layer in range(layers):
        parts = [f"attention.self.{part}" for part in ("query", "key", "value")]
        weight, bias = (constant(layer, *(f"{part}.{kind}" for part in parts)) for kind in ("weight", "bias"))
        x = close_block(layer, "attention.output", apply("Attention", x, weight, bias, heads=config["num_attention_heads"]), x)
        expanded = apply("MatMul", x, constant(layer, "intermediate.dense.weight"))
        x = close_block(layer, "output", apply("BiasGelu", expanded, constant(layer, "intermediate.dense.bias")), x)
    shape = ["batch", "length", config["hidden_size"]]
    first, last = (helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name in ("embeddings", x))
    versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    model = helper.make_model(helper.make_graph(nodes, "encoder", [first], [last], constants), opset_imports=versions, ir_version=8)
    quantize_dynamic(model, path, extra_options={"DefaultTensorType": TensorProto.FLOAT})


def peer_seconds(encoder: dict[str, str], layers: int, sentences: list[str], path: Path) -> float:
    import onnxruntime
    from huggingface_hub import snapshot_download
    from safetensors import safe_open
    from tokenizers import Tokenizer

    files = ["config.json", "tokenizer.json", "model.safetensors"]
    folder = Path(snapshot_download(encoder["name"], revision=encoder["revision"], allow_patterns=files))
    write_encoder(folder, layers, path)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options)
    table = safe_open(folder / "model.safetensors", "numpy").get_tensor("roberta.embeddings.word_embeddings.weight")
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    seconds = 0.0
    for length, group in itertools.groupby(sorted((tokenizer.encode(sentence).ids for sentence in sentences), key=len), key=len):
        alike, size = list(group), max(BATCH_SUBWORDS // length, 1)
        for first in range(0, len(alike), size):
            embeddings = table[alike[first : first + size]]
            start = time.process_time()
            session.run(None, {"embeddings": embeddings})
            seconds += time.process_time() - start
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="nl-accurate")
    parser.add_argument("--every", type=int, default=20, metavar="N", help="take one sentence in N")
    args = parser.parse_args()
    with gzip.open(args.data / "text/dutch.tok.gz", "rt", encoding="utf-8") as lines:
        sentences = lines.read().splitlines()[:: args.every]
    words = sum(len(sentence.split()) for sentence in sentences)

    with tempfile.TemporaryDirectory() as folder:
        binary, text, one, two, peer = (Path(folder) / name for name in ("crossbranch", "text.tok", "1.parquet", "2.parquet", "peer.onnx"))
        subprocess.run(["go", "build", "-C", REPOSITORY, "-o", binary, "./cmd/crossbranch"], check=True)
        info = json.loads(subprocess.run([binary, "info", args.model, "--json"], check=True, stdout=subprocess.PIPE).stdout)
        text.write_text("\n".join(sentences) + "\n", encoding="utf-8")
        _, megabytes = parse(binary, args.model, text, two, 2)  # this one also downloads the encoder
        ours, _ = parse(binary, args.model, text, one, 1)
        if one.read_bytes() != two.read_bytes():
            sys.exit("the output differs between -j 1 and -j 2")
        layers = tomllib.loads(info["config"])["pretrained_layers"]
        theirs = peer_seconds(info["encoder"], layers, sentences, peer)

    print(f"{f'{words:,} words':44}{'words/CPU s':>12}{'× peer':>8}")
    print(f"{f'ONNX Runtime, {layers} bare layers in int8':44}{words / theirs:12,.0f}{1:8.2f}")
    print(f"{args.model + ', tokens to Parquet':44}{words / ours:12,.0f}{theirs / ours:8.2f}")
    print(f"peak MB at -j 2: {megabytes:.0f}; the output is identical at -j 1 and -j 2")


if __name__ == "__main__":
    main()
