"""Each equation of the two papers, transcribed with loops, against the config that computes it."""

import json
import math
from collections import Counter
from itertools import combinations_with_replacement, product

import pytest
import torch
from allennlp.common import Params

from srl_plugins.analysis import hop_information
from srl_plugins.corpus import Tree
from srl_plugins.corpus.sentence import span_labels
from srl_plugins.modules.encoders.highway_bilstm import TiedGateBiLstm
from srl_plugins.modules.encoders.tree_gcn import TreeGcn
from srl_plugins.modules.heads.mixture_weights import mix
from srl_plugins.structures.hop_patterns import window_patterns
from srl_plugins.structures.tree_decoding import best_trees
from tests.data import ROOT, fixture
from tests.runs import Loaded, config_of, train, write_config

close = torch.testing.assert_close


def trained(folder, expression):
    config = write_config(folder / "config.jsonnet", expression)
    return Loaded(train(config, folder / "run", {"trainer.max_steps": 3}))


def watched(loaded, sentence):
    """The supervised pass over one sentence: its batch, and what the encoder gave."""
    seen, encode = [], loaded.model.encode_batch

    def watch(batch):
        seen.extend([batch, encode(batch)])
        return seen[-1]

    with pytest.MonkeyPatch.context() as patch, torch.no_grad():
        patch.setattr(loaded.model, "encode_batch", watch)
        loaded.forward([sentence])
    return seen


def test_chen_1_to_3_the_gain_in_mutual_information():
    sentences = fixture("dependency/train.conll09")
    pairs = [
        (s.tree.hop_pattern(f.predicate, word), span_labels(f).get((word, word + 1)))
        for s in sentences
        for f in s.labelled_frames
        for word in range(len(s.words))
    ]

    def information(variable):
        joint = Counter((variable(pattern), label) for pattern, label in pairs)
        xs, ys = (Counter(own) for own in zip(*joint.elements(), strict=True))
        n = len(pairs)
        return sum(c / n * math.log2(c * n / (xs[x] * ys[y])) for (x, y), c in joint.items())

    for row in hop_information(sentences)["patterns"]:
        aware = information(lambda pattern, row=row: pattern == (row["up"], row["down"]))
        assert row["gain"] == pytest.approx(aware - information(lambda _: 0), abs=1e-12)


def test_chen_8_to_14_the_marginal_and_its_bound():
    torch.manual_seed(0)
    scores, prior = torch.randn(3, 4), torch.randn(3).softmax(0)
    joint = scores.softmax(-1) * prior.unsqueeze(1)
    marginal, bound = mix(scores, prior, "marginal"), mix(scores, prior, "elbo")
    close(marginal, joint.sum(0).log())
    close(bound, sum(prior[c] * (joint[c] / prior[c]).log() for c in range(3)))
    divergence = sum(prior[c] * (prior[c] / (joint[c] / joint.sum(0))).log() for c in range(3))
    close(bound, marginal - divergence)


def test_chen_4_to_7_and_15_to_17_the_whole_objective(tmp_path):
    loaded = trained(tmp_path, "tiny.dependency(srl.methods.mixture_as_printed)")
    model, sentence = loaded.model.requires_grad_(False), fixture("dependency/train.conll09")[0]
    batch, encoded = watched(loaded, sentence)
    words = range(len(sentence.words))

    def biaffine(left, right, weight):
        w1, w2, b = weight[:-1, :-1], torch.cat([weight[:-1, -1], weight[-1, :-1]]), weight[-1, -1]
        return left @ w1 @ right + w2 @ torch.cat([left, right]) + b

    # Whatever the terms without the head are, equation 7 cancels them. So they are not stored.
    arc = torch.cat([model.parser.arc_weight, torch.randn(len(model.parser.arc_weight), 1)], 1)
    e_d, e_h = (own[0, :, : len(arc) - 1] for own in model.parser.projection(encoded.states))
    phi = torch.tensor([[biaffine(e_d[d], e_h[h], arc) for h in words] for d in words])
    gold_heads = [head - 1 if head else d for d, head in enumerate(sentence.tree.heads)]
    objective = sum(phi[d].log_softmax(0)[h] for d, h in enumerate(gold_heads))

    (best,) = best_trees(phi.unsqueeze(0), batch.mask).tolist()
    tree = Tree(tuple(0 if h == d else h + 1 for d, h in enumerate(best)), ())
    e_p, e_a = (own[0] for own in model.role_projection(encoded.states))
    components = model.role_classifier.weight.unflatten(-1, (len(model.labels), -1))
    patterns, gate = window_patterns(8, 4), model.mixture_weights
    for frame, a in product(sentence.frames, words):
        p, role = frame.predicate, model.label_ids[span_labels(frame).get((a, a + 1), "")]
        pattern = tree.hop_pattern(p, a)
        embedding = gate.patterns[patterns.index(pattern) if pattern in patterns else -1]
        for weight, own in zip(gate.mlp(embedding).softmax(0), components, strict=True):
            scores = torch.stack([biaffine(e_p[p], e_a[a], w) for w in own.unbind(1)])
            objective += weight * scores.log_softmax(0)[role]

    ours = sum(batch.losses[name] for name in ("role", "arc", "relation"))
    close(ours, -objective, rtol=1e-4, atol=1e-4)


@pytest.fixture(scope="module")
def printed(tmp_path_factory, tiny_bert):
    """HybridHDP as the shipped config has it, but small, and with every span in the beam."""
    expression = """
    local hybrid = srl.methods.hybrid_hdp(tiny.parsers, tiny.treebanks);
    local embedding = srl.embeddings.learned(8) + srl.embeddings.characters(8, 4)
      + srl.embeddings.frozen(BERT, mixed_layers=2)
      + { contextual+: { pieces+: { mix_gamma: false, cache: false } } };
    tiny.span(srl.methods.as_printed(hybrid + srl.methods.predicate_beam), embedding) + {
      model+: {
        predicate_finder: null,
        span_scorer+: { spans_per_word: 30, pair_distances: false },
      },
    }"""
    folder = tmp_path_factory.mktemp("printed")
    return trained(folder, expression.replace("BERT", json.dumps(str(tiny_bert))))


def test_the_shipped_configs_are_as_printed(monkeypatch):
    for name in "CONLL2009", "CONLL2005", "TREEBANKS", "VECTORS":
        monkeypatch.setenv(f"SRL_{name}", "unread")
    configs = ROOT / "training_config"
    chen = config_of(configs / "conll2009/english/mixture_as_printed.jsonnet")["model"]
    assert (chen["objective"], chen["label_smoothing"]) == ("elbo", 0)
    xia = config_of(configs / "conll2005/hybrid_hdp_roberta_end_to_end_as_printed.jsonnet")["model"]
    assert (xia["normalisation"], xia["gcn"]["form"]) == ("ratio", "paper")
    assert not xia["span_scorer"]["output_bias"]
    assert not xia["predicate_beam"]["output_bias"]
    assert json.dumps(xia).count('"mix_gamma": false') == 2  # the model's, and the encoder's


def test_xia_1_and_2_the_scores_and_their_ratio(printed):
    model, sentence = printed.model.requires_grad_(False), fixture("span/train.conll05")[0]
    model.end_to_end = False
    scorer, of_predicate = model.span_scorer, model.predicate_beam.scorer
    for top in scorer.argument_top, scorer.role_top, of_predicate:
        assert top[-1].bias is None
        top[-1].weight.abs_().mul_(30)  # a ratio is a probability only of positive scores
    batch, encoded = watched(printed, sentence)
    h = encoded.states[0]

    loss = 0
    for frame, (i, j) in product(sentence.frames, combinations_with_replacement(range(len(h)), 2)):
        attention = scorer.vectors.attention(h[i : j + 1]).squeeze(1).softmax(0)
        r_p = h[frame.predicate]
        r_a = torch.cat([scorer.vectors.widths.weight[j - i], h[i], h[j], attention @ h[i : j + 1]])
        first = scorer.role_span_input.linear
        weight = torch.cat([scorer.role_predicate_input.weight, first.weight], 1)
        hidden = (weight @ torch.cat([r_p, r_a]) + first.bias).relu()
        s_a = scorer.argument_top[-1].weight @ scorer.argument_input.linear(r_a).relu()
        s_p = of_predicate[-1].weight @ of_predicate[:-1](r_p)
        s = torch.cat([torch.ones(1), s_p + s_a + scorer.role_top[-1].weight @ hidden])
        assert (s >= 1).all()
        loss -= (s / s.sum())[model.label_ids[span_labels(frame).get((i, j + 1), "")]].log()

    close(batch.losses["role"], loss, rtol=1e-4, atol=1e-4)


def softmax_mix(layer_mix, layers):
    alpha = torch.cat(list(layer_mix.scalar_parameters)).softmax(0)
    return sum(share * layer for share, layer in zip(alpha, layers, strict=True))


def test_xia_the_hybrids_input(printed):
    model, sentence = printed.model, fixture("span/train.conll05")[0]
    batch, _ = watched(printed, sentence)
    embedded = model.embed_batch(batch)
    words = embedded[..., : model.embedder.get_output_dim()]  # without the contextual vectors
    explicit = model.gcn(words, batch.mask, model._trees(batch))
    implicit = softmax_mix(model.layer_mix, model.parser_encoder.layer_outputs(words, batch.mask))
    close(model.encoder_input(batch, embedded), torch.cat([embedded, explicit, implicit], -1))


def test_xia_the_mix_of_an_encoders_layers(printed):
    layer_mix = printed.model.contextual_embedder.token_embedder_pieces.layer_mix
    layers = torch.randn(2, 3, 5)
    assert layer_mix.scalar_parameters[0] != layer_mix.scalar_parameters[1]  # it has trained
    close(layer_mix(layers.unbind()), softmax_mix(layer_mix, layers))


TREES = Tree((2, 0, 2, 3), (), (0.9, 0.8, 0.7, 0.6)), Tree((2, 0, 4, 2), (), (0.5, 1, 0.4, 0.3))


@pytest.mark.parametrize(
    ("equation", "trees", "dense", "weighted"),
    [(3, TREES[:1], False, False), (5, TREES[:1], True, False), (6, TREES, True, True)],
    ids=["3", "4 and 5", "6"],
)
def test_xia_3_to_6_the_graph_network(equation, trees, dense, weighted, tmp_path):
    torch.manual_seed(0)
    expression = f"srl.methods.as_printed(srl.methods.exp_hdp({{}}), {equation}).model.gcn"
    keys = config_of(write_config(tmp_path / "gcn.jsonnet", expression))
    gcn = TreeGcn.from_params(Params(keys | {"layers": 3}), input_dim=5).eval()
    inputs, mask = torch.randn(1, 4, 5), torch.ones(1, 4, dtype=torch.bool)

    def prior(u, v):
        arcs = [(t, d) for t in trees for d, head in ((u, v), (v, u)) if t.heads[d] == head + 1]
        return sum(tree.probabilities[d] if weighted else 1 for tree, d in arcs)

    h = [gcn.bilstm(inputs, mask)[0]]
    for layer in gcn.layers:
        r = torch.cat(h, 1) if dense else h[-1]
        sums = [sum(prior(u, v) * layer.weight @ r[u] for u in range(4)) for v in range(4)]
        h.append((torch.stack(sums) + layer.bias).relu())
    assert h[-1].any()
    close(gcn(inputs, mask, [trees])[0], h[-1])


def test_the_fused_highway_lstm_is_the_loop():
    torch.manual_seed(0)
    lstm, inputs = TiedGateBiLstm(5, 4, recurrent_dropout=1e-12), torch.randn(3, 6, 5)
    for parameter in lstm.bias, lstm.initial_states:
        torch.nn.init.normal_(parameter)
    mask, results = torch.arange(6) < torch.tensor([[6], [1], [4]]), []
    for loops in True, False:
        states = lstm.train(loops)(inputs, mask)[mask]
        results.append([states, *torch.autograd.grad(states.square().sum(), [*lstm.parameters()])])
    close(*results)
