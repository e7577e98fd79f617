"""Low-rank adapters (Hu et al. 2022) over a frozen encoder, through peft."""

from dataclasses import dataclass
from typing import Any, Optional

from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from torch import Tensor, nn

from srl_plugins.modules.embedders.frozen_linear import FrozenLinear

_WRAPPED = ".base_layer."


@dataclass(frozen=True)
class Adapters(FromParams):
    """Each linear map W of the encoder's top layers becomes W + (alpha / rank) B A.

    Only A, (rank, inputs), and B, (outputs, rank), are trained. B starts at zero.

    Args:
        rank: the inner size of B A.
        alpha: scales B A; by default it is twice the rank.
        layers: how many of the top layers are adapted; by default all.
        int8: on a CPU without bfloat16, training multiplies by the frozen maps in 8 bits.
    """

    rank: int = 16
    alpha: Optional[float] = None
    layers: Optional[int] = None
    int8: bool = False

    def add_to(self, transformer: nn.Module, depth: int) -> None:
        """Freezes an encoder of `depth` layers, and adapts it. Its weights keep their names."""
        from peft import LoraConfig, inject_adapter_in_model

        adapted = depth if self.layers is None else self.layers
        if self.rank < 1 or not 1 <= adapted <= depth:
            raise ConfigurationError(
                f"Adapters need a rank of 1 or more, and from 1 to {depth} layers."
            )
        alpha: Any = 2 * self.rank if self.alpha is None else self.alpha
        if self.int8:
            for name in _linear_maps(transformer, depth, first_layer=0):
                linear: Any = transformer.get_submodule(name)
                transformer.set_submodule(name, FrozenLinear(linear))
        targets = _linear_maps(transformer, depth, first_layer=depth - adapted)
        config = LoraConfig(r=self.rank, lora_alpha=alpha, target_modules=targets)
        inject_adapter_in_model(config, transformer)
        for layer in _adapted_maps(transformer).values():
            layer.cast_input_dtype_enabled = False  # autocast would only cast it back
        transformer.register_state_dict_post_hook(_save_under_plain_names)
        transformer.register_load_state_dict_pre_hook(_load_from_plain_names)


def is_adapter_weight(name: str) -> bool:
    return ".lora_" in name


def merged_weight(linear: Any) -> Tensor:
    """A linear map's W, plus (alpha / rank) B A if it has an adapter."""
    weight = linear.weight
    for name in getattr(linear, "active_adapters", ()):
        weight = linear.get_delta_weight(name).add_(weight)
    return weight


def _linear_maps(transformer: nn.Module, depth: int, first_layer: int) -> list[str]:
    for prefix, stack in transformer.named_modules():
        if not (isinstance(stack, nn.ModuleList) and len(stack) == depth):
            continue
        if names := [
            name
            for index in range(first_layer, depth)
            for name, module in stack[index].named_modules(prefix=f"{prefix}.{index}")
            if isinstance(module, nn.Linear)
        ]:
            return names
    raise ConfigurationError("Adapters need an encoder with a stack of layers of linear maps.")


def _adapted_maps(module: nn.Module) -> dict[str, Any]:
    return {name: part for name, part in module.named_modules() if hasattr(part, "base_layer")}


def _save_under_plain_names(_module: nn.Module, state: dict[str, Tensor], *_: object) -> None:
    for name in [name for name in state if _WRAPPED in name]:
        state[name.replace(_WRAPPED, ".")] = state.pop(name)


def _load_from_plain_names(
    module: nn.Module, state: dict[str, Tensor], prefix: str, *_: object
) -> None:
    for name, _weight in module.named_parameters(prefix.removesuffix(".")):
        if _WRAPPED in name and (plain := name.replace(_WRAPPED, ".")) in state:
            state[name] = state.pop(plain)
