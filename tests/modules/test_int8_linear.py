import pytest
import torch

from srl_plugins.modules.inference import precision
from srl_plugins.modules.inference.int8_linear import (
    FbgemmLinear,
    Int8Linear,
    OneDnnLinear,
    VnniLinear,
)

needs_avx2 = pytest.mark.skipif(not precision._cpu_has("avx2"), reason="needs a CPU with AVX2")
needs_fbgemm = pytest.mark.skipif(not precision.kernel_works(FbgemmLinear), reason="needs FBGEMM")
every_kind = pytest.mark.parametrize(
    "kind",
    [
        Int8Linear,
        VnniLinear,
        pytest.param(FbgemmLinear, marks=needs_fbgemm),
        pytest.param(OneDnnLinear, marks=needs_avx2),
    ],
)


@every_kind
def test_a_row_does_not_depend_on_the_others(kind):
    torch.manual_seed(0)
    layer = kind(torch.randn(8, 16), bias := torch.randn(8))
    rows = torch.randn(3, 16) * torch.tensor([[1], [1000], [0]])
    assert torch.equal(layer(rows)[:1], layer(rows[:1]))
    assert torch.equal(layer(rows)[2], bias)


@every_kind
def test_the_largest_products_do_not_saturate(kind):
    signs = torch.tensor([[1.0], [-1.0]]).expand(2, 384)
    assert torch.allclose(kind(signs, torch.zeros(2))(signs), signs @ signs.T)


@pytest.mark.parametrize(
    "kinds",
    [(VnniLinear, Int8Linear), pytest.param((FbgemmLinear, OneDnnLinear), marks=needs_fbgemm)],
)
def test_a_fallback_gives_the_same_result(kinds):
    torch.manual_seed(0)
    weight, bias, rows = torch.randn(8, 1536), torch.randn(8), torch.randn(300, 1536)
    first, second = (kind(weight, bias) for kind in kinds)
    assert torch.equal(first(rows), second(rows))
    assert torch.equal(first(rows[:40]), second(rows)[:40])


@needs_avx2
@pytest.mark.parametrize(
    ("instructions", "missing", "expected"),
    [
        ("avx512_vnni", [], VnniLinear),
        ("avx512_vnni", ["torch._int_mm"], Int8Linear),
        ("avx2", ["torch.ops.quantized"], OneDnnLinear),
        ("avx2", ["torch.ops.quantized", "torch.ops.onednn"], Int8Linear),
    ],
)
def test_the_kernel_suits_the_cpu_and_torch(instructions, missing, expected, monkeypatch, caplog):
    monkeypatch.setattr(precision, "_cpu_has", lambda name: name == instructions)
    monkeypatch.setattr(precision, "int8_kernel", precision.int8_kernel.__wrapped__)
    for name in missing:
        monkeypatch.setattr(name, object())
    assert precision.int8_kernel() is expected
    is_slow = expected is Int8Linear
    assert ("lacks the int8 kernel" in caplog.text) == is_slow
    chosen = precision.automatic_precision.__wrapped__(torch.device("cpu"), True)
    assert chosen == ("float32" if is_slow else "int8")
