"""Lay out a model's bfloat16 weights once as the CPU's matrix kernels want them, not at every call."""

from operator import attrgetter

import torch
from torch import nn

from rexwild_inspect.engine.hardware import has_native_bfloat16


class PackedLinear(nn.Module):
    """Calls the operators that `torch.compile` uses for frozen weights, without the need for a compiler."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.packed = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach())
        self.bias = linear.bias

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        outputs: torch.Tensor = torch.ops.mkldnn._linear_pointwise(
            inputs, self.packed, self.bias, "none", [], ""
        )
        return outputs


def pack_weights(model: nn.Module) -> None:
    """Only for architectures that call their linear layers and never read the weights."""
    if not (hasattr(torch.ops.mkldnn, "_linear_pointwise") and has_native_bfloat16(torch.device("cpu"))):
        return
    if any(weight.device.type != "cpu" or weight.dtype != torch.bfloat16 for weight in model.parameters()):
        return
    # By name, so that each original is freed as soon as it is replaced.
    for name in [name for name, module in model.named_modules() if type(module) is nn.Linear]:
        model.set_submodule(name, PackedLinear(attrgetter(name)(model)))
