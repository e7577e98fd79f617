import torch

from srl_plugins.structures.quantization import compact_weights, expand_weights


def test_weights_expand_into_tensors_that_fit_them():
    weights = {name: torch.randn(64, 64) for name in ("fits", "misfits", "absent")}
    compact = compact_weights(weights)
    into = {"fits": torch.zeros(64, 64), "misfits": torch.zeros(2, 64, 64)}
    expanded = expand_weights(compact, into)
    torch.testing.assert_close(expanded, weights, atol=0.03, rtol=0)
    torch.testing.assert_close(expanded, expand_weights(compact), atol=0, rtol=0)
    assert expanded["fits"] is into["fits"]
    assert not into["misfits"].any()
