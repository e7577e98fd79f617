import pytest
import torch

from srl_plugins.modules.inference import int8_linear, precision
from srl_plugins.modules.inference.int8_linear import Avx2Linear, Int8Linear
from srl_plugins.modules.inference.precision import cpu_multiplies_int8

needs_avx2 = pytest.mark.skipif(not cpu_multiplies_int8(), reason="needs an x86 CPU with AVX2")
every_kind = pytest.mark.parametrize(
    "kind", [Int8Linear, pytest.param(Avx2Linear, marks=needs_avx2)]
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


def test_the_same_result_on_a_cpu_without_vnni(monkeypatch):
    torch.manual_seed(0)
    weight, bias, rows = torch.randn(8, 1536), torch.randn(8), torch.randn(3, 1536)
    results = []
    for found in ("vnni", None):
        monkeypatch.setattr(int8_linear, "int8_instructions", lambda found=found: found)
        results.append(Int8Linear(weight, bias)(rows))
    assert torch.equal(*results)


@pytest.mark.parametrize("instructions", ["avx512_vnni", "avx2"])
def test_a_torch_without_the_private_kernels_gets_a_warning(instructions, monkeypatch, caplog):
    monkeypatch.setattr(precision, "_cpu_has", lambda name: name == instructions)
    monkeypatch.setattr(precision, "_kernel_works", precision._kernel_works.__wrapped__)
    monkeypatch.delattr(torch, "_int_mm")
    monkeypatch.setattr(torch.ops, "onednn", object())
    assert precision.automatic_precision.__wrapped__(torch.device("cpu"), True) == "float32"
    assert "lacks the int8 kernel" in caplog.text
    assert Int8Linear(torch.eye(2), torch.zeros(2))(torch.eye(2)).tolist() == [[1, 0], [0, 1]]
