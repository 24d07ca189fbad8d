"""Checks published ONNX models node by node: as they are, and with a fault planted in one node.

The models come from their makers' packages and from the Hugging Face hub. Time and memory are
those of `opconform case` with its workers, on the sound runtime.
"""

import argparse
import fnmatch
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import onnx
import psutil
from huggingface_hub import hf_hub_download

import opconform

rng = np.random.default_rng(0)
PLUGIN = Path(__file__).parent / "planted" / "node.py"


def image(*shape):
    return rng.random(shape, np.float32)


def tokens(count, highest):
    return rng.integers(1, highest, (1, count))


_SOUND = (0.3 * np.sin(np.arange(576) / 5) + image(1, 576) / 20).astype("f4")
_VAD = {"input": _SOUND, "state": np.zeros((2, 1, 128), "f4"), "sr": np.array(16000)}
_TEXT = {"input_ids": tokens(32, 20_000), "attention_mask": np.ones((1, 32), int)}
_TEXT["token_type_ids"] = np.zeros((1, 32), int)
_VOICE = {"input": tokens(24, 60), "input_lengths": np.array([24])}
_VOICE["scales"] = np.float32([0.667, 1, 0.8])
_OCR, _PIPER = "rapidocr-onnxruntime==1.4.4", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
# A package or a repository of the hub, the file, and the inputs.
MODELS = {
    "silero-vad": ("silero-vad==6.3", "silero_vad.onnx", _VAD),
    "piper-voice": ("rhasspy/piper-voices", _PIPER, _VOICE),
    "minilm": ("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx", _TEXT),
    "minilm-quantised": ("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx", _TEXT),
    "magika": ("magika==1.0.3", "model.onnx", {"bytes": tokens(2048, 256).astype("i4")}),
    "ocr-detection": (_OCR, "ch_PP-OCRv4_det_infer.onnx", {"x": image(1, 3, 160, 160)}),
    "ocr-recognition": (_OCR, "ch_PP-OCRv4_rec_infer.onnx", {"x": image(1, 3, 48, 160)}),
    "ocr-direction": (_OCR, "ch_ppocr_mobile_v2.0_cls_infer.onnx", {"x": image(4, 3, 48, 192)}),
    "ddddocr-quantised": ("ddddocr==1.6.1", "common_old.onnx", {"input1": image(1, 1, 64, 160)}),
    "ddddocr-detection": ("ddddocr==1.6.1", "common_det.onnx", {"images": image(1, 3, 416, 416)}),
}


def fetched(source, name, folder):
    if "/" in source:
        return Path(hf_hub_download(source, name))
    if not (target := folder / source).exists():
        command = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", source, "-d", target]
        subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
        zipfile.ZipFile(next(target.glob("*.whl"))).extractall(target)
    return next(target.rglob(name))


def measured(function):
    """Its result, its seconds, and the most GB that this process and its children held at once."""
    most, done, start = [0], threading.Event(), time.perf_counter()

    def watch():
        while not done.wait(0.2):
            with suppress(psutil.Error):
                processes = (psutil.Process(), *psutil.Process().children(recursive=True))
                most.append(sum(each.memory_full_info().pss for each in processes))

    threading.Thread(target=watch, daemon=True).start()
    result = function()
    done.set()
    return result, time.perf_counter() - start, max(most) / 1e9


def outputs_by_node(graph):
    for node in graph.node:
        yield node.name, node.output[0]
        for each in (each for each in node.attribute if each.type == each.GRAPH):
            yield from outputs_by_node(each.g)


def names_the_fault(file, inputs, sound, out):
    """Whether a fault in a product or a convolution that is picked at random is named."""
    outputs = dict(outputs_by_node(onnx.load(file).graph))
    heavy = ("Conv", "MatMul", "MatMulInteger", "Gemm")
    node = random.Random(0).choice(
        [n for n in sound.nodes if n.operator in heavy and n.name in outputs]
    )
    os.environ["WRONG_VALUE"] = outputs[node.name]
    faulty = {"backend": "onnxruntime-wrong-node", "plugins": [PLUGIN]}
    result = opconform.check_model(file, inputs, out=out, **faulty)
    return result.exit_code == 1 and result.node is not None and result.node.name == node.name


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="*")
    parser.add_argument(
        "--cache", type=Path, default=Path(tempfile.gettempdir(), "opconform-models")
    )
    given = parser.parse_args()
    for name in fnmatch.filter(MODELS, given.pattern):
        *place, inputs = MODELS[name]
        file, out = fetched(*place, given.cache), given.cache / "case.json"
        result, seconds, memory = measured(
            lambda: opconform.check_model(file, inputs, backend="onnxruntime", out=out)  # noqa: B023
        )
        print(
            f"{name:18} exit {result.exit_code}, {result.detail}, {seconds:.0f} s, {memory:.1f} GB"
        )
        unchecked = {(node.operator, node.detail) for node in result.nodes if not node.checked}
        print(*(f"    {line}\n" for line in (*result.remarks, *sorted(unchecked))), sep="", end="")
        print(
            f"    the planted fault is named: {names_the_fault(file, inputs, result, out)}",
            flush=True,
        )
