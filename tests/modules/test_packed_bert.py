import pytest
import torch
from transformers import AutoModel, BertConfig, RobertaConfig

from srl_plugins.modules.embedders.pretrained_encoder import PretrainedEncoder
from srl_plugins.modules.inference.packed_bert import PackedBert
from srl_plugins.modules.inference.precision import computing_in, int8_kernel

CPU = torch.device("cpu")
SIZES = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 4, "vocab_size": 50}


def windows(lengths):
    attended = (torch.arange(max(lengths)) < torch.tensor(lengths).unsqueeze(1)).long()
    return torch.randint(5, 50, attended.shape) * attended, attended


@pytest.mark.parametrize("precision", ["bfloat16", "int8"])
@pytest.mark.parametrize("family", [BertConfig, RobertaConfig])
def test_it_computes_what_transformers_does(family, precision, monkeypatch):
    monkeypatch.setattr(int8_kernel(), "rows_per_thread", 64)  # several groups
    torch.manual_seed(0)
    model = AutoModel.from_config(
        family(num_hidden_layers=3, initializer_range=0.2, **SIZES)
    ).eval()
    for name, weights in model.named_parameters():
        if name.endswith("bias"):
            torch.nn.init.normal_(weights, std=0.2)
    ids, attended = windows([7, 1, 300, 7, 3, 12])
    states = model(ids, attention_mask=attended, output_hidden_states=True).hidden_states
    expected = torch.cat(states[-2:], dim=-1)[attended.bool()]
    found = PackedBert(model, precision)(ids, attended, last_layers=2)[attended.bool()]
    assert ((found - expected).norm(dim=1) / expected.norm(dim=1)).max() < 0.1


def test_centring_keeps_int8_accurate_beside_huge_activations_whatever_came_before():
    torch.manual_seed(0)
    config = RobertaConfig(num_hidden_layers=2, initializer_range=0.2, **SIZES)
    model = AutoModel.from_config(config).eval().requires_grad_(False)
    model.embeddings.LayerNorm.bias[3] = 150
    model.encoder.layer[0].attention.self.key.weight[:, 3] = 0
    model.encoder.layer[0].attention.self.query.weight[:, 3] = 0
    ids, attended = windows([20, 20])
    expected = model(ids).last_hidden_state
    plain, centred, used = (PackedBert(model, "int8", centred=on) for on in (False, True, True))
    error = (centred(ids, attended) - expected).norm()
    assert error < (plain(ids, attended) - expected).norm() / 2
    used(*windows([5]))
    assert used(ids, attended).equal(centred(ids, attended))


@pytest.mark.parametrize("last_layers", [1, 2, 3])
def test_unwanted_pieces_get_zeros_and_change_no_others(last_layers):
    torch.manual_seed(0)
    packed = PackedBert(
        AutoModel.from_config(BertConfig(num_hidden_layers=2, **SIZES)).eval(), "int8"
    )
    ids, attended = windows([7, 1, 30, 7])
    wanted = ids % 2 == 1
    expected = packed(ids, attended, last_layers) * wanted.unsqueeze(-1)
    assert expected.size(-1) == last_layers * SIZES["hidden_size"]
    assert torch.equal(packed(ids, attended, last_layers, wanted=wanted), expected)


@pytest.mark.parametrize("pooling", ["first", "mean"])
def test_every_piece_that_is_pooled_gets_its_vector(pooling, tiny_bert):
    encoder = PretrainedEncoder(str(tiny_bert), pooling=pooling).eval()
    two_windows = [[2, 5, 6, 7, 3, 2, 8, 9, 3], [1, 2, 3, 4, 5, 1, 2, 3, 4]]
    inputs = torch.tensor([*two_windows, [0, 1, 1, 2, 0, 0, 2, 3, 0]]).unsqueeze(1)
    with torch.no_grad():
        expected = encoder(*inputs)
        with computing_in("int8", CPU):
            found = encoder(*inputs)
    assert ((found - expected).norm(dim=-1) / expected.norm(dim=-1)).max() < 0.1


@pytest.mark.parametrize("change", ["training", "loading"])
def test_its_copy_follows_the_weights(change, tiny_bert):
    encoder = PretrainedEncoder(str(tiny_bert)).eval()
    inputs = torch.tensor([[[2, 5, 3]], [[1, 2, 3]], [[0, 1, 0]]])
    with torch.no_grad(), computing_in("int8", CPU):
        before = encoder(*inputs)
        weights = {k: v + 1 if "query" in k else v * 3 for k, v in encoder.state_dict().items()}
        if change == "loading":
            encoder.load_state_dict(weights)
        else:
            for name, parameter in encoder.train().named_parameters():
                parameter.copy_(weights[name])
            encoder.eval()
        fresh = PretrainedEncoder(str(tiny_bert)).eval()
        fresh.load_state_dict(weights)
        assert torch.equal(encoder(*inputs), fresh(*inputs))
        assert not torch.equal(encoder(*inputs), before)


def test_training_in_int8_still_reaches_the_encoder(tiny_bert):
    encoder = PretrainedEncoder(str(tiny_bert))
    with computing_in("int8", CPU):
        encoder(*torch.tensor([[[2, 5, 3]], [[1, 2, 3]], [[0, 1, 0]]]))[0, 0, 0].backward()
    assert encoder.transformer.encoder.layer[0].output.dense.weight.grad.any()
