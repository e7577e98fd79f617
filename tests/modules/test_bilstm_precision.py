"""The LSTM under autocast, on CPUs other than the one that runs the tests."""

import pytest
import torch

from srl_plugins.modules.encoders.bilstm import BiLstm
from srl_plugins.modules.inference import precision


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_a_cpu_without_bfloat16_runs_it_in_float32(dtype, monkeypatch):
    monkeypatch.setattr(precision, "_cpu_has", lambda instructions: instructions == "avx2")
    lstm, inputs = BiLstm(4, 3), torch.randn(2, 5, 4).to(dtype)
    mask = torch.ones(2, 5, dtype=torch.bool)
    with precision.computing_in("bfloat16", inputs.device):
        states = lstm(inputs, mask)
    torch.testing.assert_close(states, lstm(inputs.float(), mask), rtol=0, atol=0)
