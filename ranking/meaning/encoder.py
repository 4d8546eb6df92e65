"""Text to vectors.

Pages are encoded by running this module as a program, at low priority. The model's memory
is then given back when the queue is empty, and a download that hangs can be ended.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

DIMENSIONS = 384
MAX_TOKENS = 256
FILES = {"tokenizer": "tokenizer.json", "network": "onnx/model_quantized.onnx"}
SLICE_SECONDS = 15
MIN_TEXTS = 5  # a whole page, so that even a starved slice gets something done
NICENESS = 5  # on top of the worker's own
TIMEOUT_SECONDS = 120  # for a slice and, the first time, the download


class ModelError(Exception):
    """The model cannot be downloaded or run."""


class Encoder:
    def __init__(self, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or it reports its use to Microsoft
        import onnxruntime
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(folder / "tokenizer"))
        tokenizer.truncation = tokenizer.padding = None
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        self._network = onnxruntime.InferenceSession(folder / "network", options)

    def encode(self, text: str) -> np.ndarray:
        """One text at a time: in a quantised network, a batch's texts alter each other."""
        *tokens, end = self._tokenizer.encode(text.encode(errors="ignore").decode()).ids
        ids = np.array([[*tokens[: MAX_TOKENS - 1], end]], np.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        vector = self._network.run(None, inputs)[0][0].mean(axis=0)
        if vector.shape != (DIMENSIONS,):
            raise ModelError(f"its vectors must have {DIMENSIONS} dimensions")
        return vector / np.linalg.norm(vector)


def is_installed(folder: Path) -> bool:
    return all((folder / name).exists() for name in FILES)


def encode_some(model: str, folder: Path, texts: Sequence[str]) -> np.ndarray:
    """Install the model if need be, and encode as many of the first texts as fit in a slice."""
    try:
        done = subprocess.run(
            [sys.executable, "-m", __name__, model, folder],
            input=json.dumps(texts).encode(),
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise ModelError(f"it was not ready within {TIMEOUT_SECONDS} seconds") from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ModelError(said or f"the encoder ended with code {done.returncode}")
    return np.frombuffer(done.stdout, np.float16).reshape(-1, DIMENSIONS)


def _install(model: str, folder: Path) -> None:
    """Copy the model, so that it cannot change under its vectors, and only if it works."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as trial:
        for name, path in FILES.items():
            source = Path(model, path) if Path(model).is_absolute() else _download(model, path)
            shutil.copyfile(source, Path(trial, name))
        Encoder(Path(trial)).encode("trial")
        for name in FILES:
            Path(trial, name).replace(folder / name)


def _download(model: str, path: str) -> str:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(model, path)
    return cached if isinstance(cached, str) else hf_hub_download(model, path)


def _main(model: str, folder: Path) -> None:
    texts = json.load(sys.stdin)
    if not is_installed(folder):
        _install(model, folder)
    encoder, deadline = Encoder(folder), time.monotonic() + SLICE_SECONDS
    os.nice(NICENESS)  # only now, or a busy machine would look like a model that cannot be had
    for done, text in enumerate(texts, 1):
        sys.stdout.buffer.write(encoder.encode(text).astype(np.float16).tobytes())
        if done >= MIN_TEXTS and time.monotonic() > deadline:
            return


if __name__ == "__main__":
    try:
        _main(sys.argv[1], Path(sys.argv[2]))
    except Exception as error:  # whatever it is, `status` must be able to say it in one line
        sys.exit(" ".join(str(error).split())[:300])
