"""The weights in a PyTorch checkpoint. No code in the file is ever run."""

import pickle
import re
import warnings
from collections.abc import Iterator, Mapping
from operator import itemgetter
from pathlib import Path
from zipfile import ZipFile, is_zipfile

import safetensors.torch
import torch
from natsort import natsorted

from digitpad.base.destinations import head
from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.model.forward import Floats
from digitpad.model.modelfile import MAX_FILE_BYTES

MAX_BYTES = 3 * MAX_FILE_BYTES  # a checkpoint also holds Adam's two numbers for each weight
MAX_DEPTH = 3  # of dictionaries within dictionaries
HOW_TO_SAVE = 'torch.save(model.state_dict(), "model.pth")'
_OLD_FORMAT = b"\x8a\nl\xfc\x9cF"  # how its magic number begins, as a pickle has it
# What a training script saves beside the weights: its mean loss, arguments, folders and dates.
_BESIDE_WEIGHTS = ("numpy.", "argparse.", "pathlib.", "datetime.")

type StateDict = dict[str, Floats]


class _Unread:
    """Takes the place of such an object, so that none of its own code is run."""

    def __init__(self, *arguments: object) -> None:
        pass

    def __setstate__(self, state: object) -> None:
        pass


def read_state_dict(path: Path) -> StateDict:
    """In the order in which its layers were most likely made."""
    _check_size(path.stat().st_size)
    if head(path)[8:9] == b"{":
        try:
            content: object = dict(
                natsorted(safetensors.torch.load_file(path).items(), key=itemgetter(0))
            )
        except safetensors.SafetensorError as error:
            raise _damaged() from error
    elif head(path)[2:].startswith(_OLD_FORMAT):
        raise DigitpadError(
            tr(
                "it is in the format of PyTorch before 1.6, which cannot be opened safely; "
                "load it in your own program and save it again with {code}",
                code=HOW_TO_SAVE,
            )
        )
    else:
        content = _unpickled(path)
    found = next(_state_dicts(content, MAX_DEPTH), None)
    if found is None:
        raise DigitpadError(
            tr("it holds no network's weights; save them with {code}", code=HOW_TO_SAVE)
        )
    tensors = {key: value for key, value in found.items() if isinstance(value, torch.Tensor)}
    _check_size(4 * sum(tensor.numel() for tensor in tensors.values()))
    try:
        return {
            str(k): v.detach().to_dense().float().contiguous().numpy() for k, v in tensors.items()
        }
    except (RuntimeError, TypeError) as error:  # such as a quantized tensor, or one with no data
        raise DigitpadError(tr("its weights are not plain numbers; save them as floats")) from error


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise DigitpadError(
            tr("over {limit} MB, the limit for a checkpoint", limit=MAX_BYTES // 10**6)
        )


def _damaged() -> DigitpadError:
    return DigitpadError(tr("not a model or a PyTorch checkpoint, or a damaged one"))


def _unpickled(path: Path) -> object:
    unread: list[str] = []
    try:
        if is_zipfile(path):
            with ZipFile(path) as archive:
                members = archive.infolist()
            _check_size(sum(member.file_size for member in members))
            if any(member.filename.endswith("constants.pkl") for member in members):
                raise DigitpadError(
                    tr(
                        "it is a TorchScript program; save its weights with {code}",
                        code=HOW_TO_SAVE,
                    )
                )
            kinds = torch.serialization.get_unsafe_globals_in_checkpoint(path)
            unread = [kind for kind in kinds if kind.startswith(_BESIDE_WEIGHTS)]
        with (
            warnings.catch_warnings(action="ignore"),  # of pickle's protocols
            torch.serialization.safe_globals([(_Unread, kind) for kind in unread]),
        ):
            return torch.load(path, map_location="cpu", weights_only=True)
    except pickle.UnpicklingError as error:
        if not (named := re.search(r"GLOBAL (\S+)", str(error))):
            raise _damaged() from error
        if named[1].startswith(_BESIDE_WEIGHTS):
            message = tr(
                "beside its weights it holds a Python object ({kind}), which is not safe to open; "
                "save the weights alone with {code}",
                kind=named[1],
                code=HOW_TO_SAVE,
            )
        else:
            message = tr(
                "it is a whole pickled model ({kind}), which could run any code when opened; "
                "save only its weights with {code}",
                kind=named[1],
                code=HOW_TO_SAVE,
            )
        raise DigitpadError(message) from error
    except DigitpadError:
        raise
    except Exception as error:  # a damaged pickle can raise anything
        raise _damaged() from error


def _state_dicts(content: object, depth: int) -> Iterator[Mapping[object, object]]:
    """Whatever a checkpoint calls it. An optimizer's state has no entry named for a weight."""
    if isinstance(content, Mapping):
        if any(
            isinstance(value, torch.Tensor) and value.dim() > 1 and str(key).endswith("weight")
            for key, value in content.items()
        ):
            yield content
        content = list(content.values())
    if depth and isinstance(content, list | tuple):
        for value in content:
            yield from _state_dicts(value, depth - 1)
