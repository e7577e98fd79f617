"""A pretended GPU, for the CUDA tests that need no real kernels.

Its tensors are the CPU's, with a mark on their memory that makes them answer `cuda:0` to Python. It
refuses what CUDA refuses, such as mixed devices, and notes each wait and copy. It tells nothing of
speed, memory, cuDNN or CUDA's own rounding.
"""

import traceback
from contextlib import ExitStack, contextmanager
from unittest import mock

import torch
from torch.overrides import TorchFunctionMode

CUDA, CPU = torch.device("cuda", 0), torch.device("cpu")

_READS_VALUES = {
    *("item", "tolist", "__bool__", "__int__", "__float__", "__index__", "__format__"),
    *("nonzero", "unique", "bincount", "equal", "masked_select", "repeat_interleave"),
}
_MIXES_DEVICES = {"copy_", "_has_compatible_shallow_copy_type", "__set__", "_parse_to"}
_CUDA_ANSWERS = {
    "is_available": True,
    "device_count": 1,
    "current_device": 0,
    "is_bf16_supported": True,
    "is_current_stream_capturing": False,
    "max_memory_allocated": 1,
    "get_rng_state": torch.zeros(1, dtype=torch.uint8),
    **dict.fromkeys(["set_device", "set_rng_state", "manual_seed_all", "_lazy_init"]),
    "reset_max_memory_allocated": None,
}


def _tensors(value):
    if isinstance(value, torch.Tensor):
        yield value
    elif isinstance(value, list | tuple | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _tensors(part)


def _is_marked(tensor):
    return hasattr(tensor.untyped_storage(), "on_stand_in")


def _marked(result):
    for tensor in _tensors(result):
        tensor.untyped_storage().on_stand_in = True
    return result


def _names_cuda(device):
    return isinstance(device, int) or torch.device(device).type == "cuda"


class StandIn(TorchFunctionMode):
    """`waits` and `uploads` have each one's place in the code. The host waits for no upload."""

    def __init__(self):
        super().__init__()
        self.waits, self.uploads = [], []

    def __torch_function__(self, function, _types, args=(), kwargs=None):
        name, kwargs = function.__name__, dict(kwargs or {})
        if name == "__get__":
            return self._attribute(function, args[0])
        if name == "get_device":
            return 0 if _is_marked(args[0]) else -1
        if name in _MIXES_DEVICES:
            return function(*args, **kwargs)
        if name in ("_pack_padded_sequence", "_pad_packed_sequence"):
            values, sizes = function(*args, **kwargs)  # the sizes stay on the host
            return _marked(values) if _is_marked(args[0]) else values, sizes
        if name in ("to", "cuda", "cpu"):
            return self._moved(name, *args, **kwargs)
        inputs = list(_tensors((args, kwargs)))
        on_gpu = any(map(_is_marked, inputs))
        if on_gpu:
            self._check(name, args, inputs)
        if kwargs.get("device") is not None and (on_gpu := _names_cuda(kwargs["device"])):
            kwargs["device"] = CPU
        if on_gpu and name in ("tensor", "as_tensor", "new_tensor"):
            self.waits.append(_place())
        result = function(*args, **kwargs)
        return _marked(result) if on_gpu else result

    def _attribute(self, getter, tensor):
        if not _is_marked(tensor):
            return getter(tensor)
        answers = {"device": CUDA, "is_cuda": True, "is_cpu": False}
        name = getter.__self__.__name__
        return answers[name] if name in answers else _marked(getter(tensor))

    def _moved(self, name, tensor, *args, non_blocking=False, **kwargs):
        device, dtype = {"cuda": CUDA, "cpu": CPU}.get(name), None
        if name == "to" and args and isinstance(args[0], torch.Tensor):
            device, dtype = CUDA if _is_marked(args[0]) else CPU, args[0].dtype
        elif name == "to":
            for value in (*args[:2], kwargs.get("device"), kwargs.get("dtype")):
                if isinstance(value, torch.dtype):
                    dtype = value
                elif value is not None and not isinstance(value, bool):
                    device = value
        to_gpu = _is_marked(tensor) if device is None else _names_cuda(device)
        crosses = to_gpu != _is_marked(tensor)
        if crosses:
            (self.uploads if to_gpu and non_blocking else self.waits).append(_place())
        result = tensor.to(dtype or tensor.dtype, copy=crosses or kwargs.get("copy", False))
        return _marked(result) if to_gpu else result

    def _check(self, name, args, inputs):
        if name in ("numpy", "__array__") or name.startswith("qlinear"):
            raise TypeError(f"{name} needs a tensor on the CPU.")
        waits = name in _READS_VALUES
        if name in ("__getitem__", "__setitem__") and _is_marked(args[0]):
            parts = args[1] if isinstance(args[1], tuple) else (args[1],)
            indices = [part for part in parts if isinstance(part, torch.Tensor)]
            waits = any(isinstance(part, list) for part in parts) or any(
                own.dtype == torch.bool or not _is_marked(own) for own in indices
            )
            inputs = [args[0], *_tensors(args[2:])]
        if any(own.dim() and not _is_marked(own) for own in inputs):
            raise RuntimeError(f"Expected all tensors to be on the same device, in {name}.")
        if waits:
            self.waits.append(_place())


def _place():
    frames = (frame for frame, _ in traceback.walk_stack(None))
    passed = "/torch/", "stand_in.py", "transfers.py"
    frame = next(f for f in frames if not any(own in f.f_code.co_filename for own in passed))
    return f"{frame.f_code.co_filename}:{frame.f_lineno}"


@contextmanager
def stand_in():
    """For the calling thread. CUDA's autocast becomes the CPU's."""
    autocast = torch.autocast
    with ExitStack() as stack:
        for name, answer in _CUDA_ANSWERS.items():
            stack.enter_context(mock.patch.object(torch.cuda, name, return_value=answer))
        on_cpu = mock.patch("torch.autocast", lambda _type, *args, **k: autocast("cpu", *args, **k))
        stack.enter_context(on_cpu)
        stack.enter_context(mock.patch("torch.backends.cudnn.is_acceptable", return_value=False))
        stack.enter_context(mock.patch("torch.accelerator.current_accelerator", return_value=None))
        yield stack.enter_context(StandIn())
