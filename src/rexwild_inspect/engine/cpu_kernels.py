"""Faster kernels for a bfloat16 model on a CPU that has bfloat16 instructions."""

from typing import Any

import torch
from torch import nn
from transformers import AttentionInterface

from rexwild_inspect.engine.hardware import has_native_bfloat16

TILE_ATTENTION = "rexwild_tile"


class PackedLinear(nn.Module):
    """Lays its weights out for the matrix kernel once, with the operators that `torch.compile` would use."""

    def __init__(self, linear: Any) -> None:
        super().__init__()
        self.packed = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach())
        self.bias = linear.bias
        self.then_gelu = False

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        activation: tuple[Any, ...] = ("gelu", [], "tanh") if self.then_gelu else ("none", [], "")
        outputs: torch.Tensor = torch.ops.mkldnn._linear_pointwise(
            inputs, self.packed, self.bias, *activation
        )
        return outputs


def use_cpu_kernels(model: Any) -> None:
    """Only for architectures that call their linear layers and never read the weights."""
    if not (hasattr(torch.ops.mkldnn, "_linear_pointwise") and has_native_bfloat16(torch.device("cpu"))):
        return
    if any(weight.device.type != "cpu" or weight.dtype != torch.bfloat16 for weight in model.parameters()):
        return
    # By name, so that each original is freed as soon as it is replaced.
    for name in [name for name, module in model.named_modules() if type(module) is nn.Linear]:
        model.set_submodule(name, PackedLinear(model.get_submodule(name)))
    # Packing changes no bit. These change the rounding, and have been checked on SmolVLM's weights alone.
    if model.config.model_type == "idefics3":
        _tune_tower(model.base_model.vision_model)


def _tune_tower(tower: Any) -> None:
    AttentionInterface.register(TILE_ATTENTION, _tile_attention)
    tower.set_attn_implementation(TILE_ATTENTION)
    if tower.config.hidden_act == "gelu_pytorch_tanh":
        for layer in tower.encoder.layers:
            layer.mlp.fc1.then_gelu = True
            layer.mlp.activation_fn = nn.Identity()


def _tile_attention(
    _: nn.Module,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    mask: None,
    scaling: float,
    **__: Any,
) -> tuple[torch.Tensor, None]:
    """Eager attention over unpadded tiles, two heads at a time so that the scores stay in the cache.

    Without AMX, torch's fused attention is no faster in bfloat16 than in float32, but its matrix product is.
    """
    pairs = zip(*(torch.split(each, 2, dim=1) for each in (query * scaling, key.mT, value)), strict=True)
    heads = [((q @ k.contiguous()).softmax(-1) @ v.contiguous()).transpose(1, 2) for q, k, v in pairs]
    return torch.cat(heads, dim=2), None
