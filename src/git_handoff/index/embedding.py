"""The sentence model of the `semantic` extra. Only `download_model` uses the network."""

import os
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from git_handoff.errors import HandoffError, install_command

if TYPE_CHECKING:
    from fastembed import TextEmbedding

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
_WEIGHTS = "onnx/model.onnx"
_FILES = (_WEIGHTS, "config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json")
_DOWNLOAD = "handoff search --download-model"


class NoModelError(HandoffError):
    """Search by meaning cannot run here. The help line says how to get it."""


class DamagedModelError(NoModelError):
    """The model's files are there, but do not load."""


def download_model() -> str:
    """Fetch the model into the Hugging Face cache, showing progress, and return its folder."""
    _require_extra()
    from huggingface_hub import snapshot_download

    try:
        _load(_model_folder())
    except NoModelError as error:
        # The hub client takes any file that exists for a good one.
        afresh = isinstance(error, DamagedModelError)
        try:
            snapshot_download(MODEL, allow_patterns=list(_FILES), force_download=afresh)
        except Exception as failure:
            reason = str(failure).strip().partition("\n")[0]
            raise HandoffError(
                f"cannot download {MODEL}: {reason}", "check the network, HF_ENDPOINT and HF_HUB_OFFLINE"
            ) from None
        _load(_model_folder())
    return _model_folder()


def embed(texts: Sequence[str]) -> list[bytes]:
    """A unit vector for each text, as float32 bytes."""
    vectors = _load(_model_folder()).embed(list(texts), batch_size=32)
    return [vector.astype("float32").tobytes() for vector in vectors]


def _require_extra() -> None:
    if not find_spec("fastembed"):
        raise NoModelError(
            "the semantic extra is not installed", f"{install_command('fastembed')} && {_DOWNLOAD}"
        )


def _model_folder() -> str:
    _require_extra()
    from huggingface_hub import try_to_load_from_cache

    found = [try_to_load_from_cache(MODEL, name) for name in _FILES]
    if not all(isinstance(location, str) for location in found):
        raise NoModelError("the sentence model (90 MB) is not downloaded", _DOWNLOAD)
    return os.path.dirname(str(found[-1]))


@cache
def _load(folder: str) -> "TextEmbedding":
    from fastembed import TextEmbedding

    _register()
    try:
        # Without a cache folder, fastembed would make one of its own in the shared temporary folder.
        return TextEmbedding(MODEL, cache_dir=folder, specific_model_path=folder, local_files_only=True)
    except Exception:
        # ONNX Runtime and the tokenizer share no base class for their errors.
        raise DamagedModelError(f"the sentence model in {folder} is damaged", _DOWNLOAD) from None


@cache
def _register() -> None:
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    TextEmbedding.add_custom_model(
        model=MODEL,
        pooling=PoolingType.MEAN,
        normalization=True,
        sources=ModelSource(hf=MODEL),
        dim=DIMENSIONS,
        model_file=_WEIGHTS,
    )
