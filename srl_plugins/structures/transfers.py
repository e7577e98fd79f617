"""Moving tensors between the host and a GPU in few copies. On a CPU nothing is moved.

Reading a GPU's tensor makes the host wait until the device has done all its work. So tensors travel
together, and each remembers its copy on the host, which must not be changed in place afterwards.
"""

import threading
import weakref
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeVar

import torch
from torch import Tensor

Item = TypeVar("Item")

_HOST_COPY = "_srl_host_copy"
# It holds every float32, and every integer that counts words or labels, exactly.
_CARRIER = torch.float64


class _Wanted(threading.local):
    def __init__(self) -> None:
        self.tensors: list[weakref.ref[Tensor]] = []


_wanted = _Wanted()


def to_device(device: torch.device, *tensors: Tensor) -> list[Tensor]:
    """Those that are on the host go in one copy, for which the host does not wait."""
    moving = [own for own in tensors if own.is_cpu and device.type != "cpu"]
    moved = iter(_copied(moving, device))
    return [with_host_copy(next(moved), own) if own.is_cpu and moving else own for own in tensors]


def tensor_on(device: torch.device, values: Any, dtype: torch.dtype = torch.long) -> Tensor:
    """`torch.tensor(values)` on the device, without a wait."""
    return to_device(device, torch.tensor(values, dtype=dtype))[0]


@lru_cache(maxsize=256)
def constant(device: torch.device, values: tuple[Any, ...], dtype: torch.dtype) -> Tensor:
    """The same, sent only once."""
    with torch.inference_mode(False):
        return tensor_on(device, values, dtype)


def to_host(*tensors: Tensor) -> list[Tensor]:
    """One wait at most, which also brings what `fetch_later` has asked for."""
    if not all(map(_is_at_hand, tensors)):
        wanted = [own for reference in _wanted.tensors if (own := reference()) is not None]
        _wanted.tensors.clear()
        missing = [own for own in (*tensors, *wanted) if not _is_at_hand(own)]
        for own, copy in zip(missing, _copied(missing, torch.device("cpu")), strict=True):
            with_host_copy(own, copy)
    return [own if own.is_cpu else getattr(own, _HOST_COPY) for own in tensors]


def to_lists(*tensors: Tensor) -> list[Any]:
    """Each one's `tolist()`, through `to_host`."""
    return [own.tolist() for own in to_host(*tensors)]


def fetch_later(*tensors: Tensor) -> None:
    """They come along with the next tensor that this thread has to wait for."""
    _wanted.tensors += [weakref.ref(own) for own in tensors if not _is_at_hand(own)]


def with_host_copy(tensor: Tensor, copy: Tensor) -> Tensor:
    """Marks a tensor whose values the host knows already."""
    if not tensor.is_cpu:
        setattr(tensor, _HOST_COPY, copy)
    return tensor


def true_places(flags: Tensor, count: int) -> tuple[Tensor, ...]:
    """`flags.nonzero(as_tuple=True)`, which needs no wait if their `count` is known."""
    places = flags.nonzero() if flags.is_cpu else torch.nonzero_static(flags, size=count)
    return tuple(places.T.contiguous())


class LazyList(Sequence[Item]):
    """A list that is made when it is first read, so that its tensors can be fetched with others."""

    def __init__(self, make: Callable[[], list[Item]]) -> None:
        self._items = lru_cache(maxsize=1)(make)

    def __len__(self) -> int:
        return len(self._items())

    def __getitem__(self, index: Any) -> Any:
        return self._items()[index]


def _is_at_hand(tensor: Tensor) -> bool:
    return tensor.is_cpu or hasattr(tensor, _HOST_COPY)


def _copied(tensors: Sequence[Tensor], device: torch.device) -> list[Tensor]:
    if not tensors:
        return []
    joined = torch.cat([own.detach().flatten().to(_CARRIER) for own in tensors])
    parts = joined.to(device, non_blocking=device.type != "cpu").split([t.numel() for t in tensors])
    return [part.to(own.dtype).view(own.shape) for part, own in zip(parts, tensors, strict=True)]
