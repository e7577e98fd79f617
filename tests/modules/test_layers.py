"""Each layer against a plain statement of its formula."""

import pytest
import torch
from allennlp.data import Vocabulary
from hypothesis import given

from srl_plugins.corpus import Tree
from srl_plugins.modules.dropout import Dropout
from srl_plugins.modules.embedders.characters import NAMESPACE, CharacterCnn
from srl_plugins.modules.encoders.transformer_encoder import TransformerEncoder
from srl_plugins.modules.encoders.tree_gcn import adjacency
from srl_plugins.modules.heads.biaffine import RoleBiaffine, with_bias_coordinate
from srl_plugins.modules.heads.biaffine_parser import BiaffineParser
from srl_plugins.modules.heads.mixture_weights import mix
from srl_plugins.modules.heads.path_encoder import PathEncoder
from srl_plugins.modules.heads.span_layers import SpanProjection, SpanVectors
from srl_plugins.modules.heads.span_scorer import SpanScorer
from srl_plugins.structures.predicates import Predicates
from srl_plugins.structures.spans import Spans
from tests.data import head_lists, walk


@pytest.fixture(autouse=True, scope="module")
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize("components", [1, 2, 5])
def test_the_elbo_never_exceeds_the_marginal(components):
    scores, weights = 5 * torch.randn(500, components, 7), torch.randn(500, components).softmax(-1)
    elbo, marginal = mix(scores, weights, "elbo"), mix(scores, weights, "marginal")
    plain = (weights.unsqueeze(-1) * scores.softmax(-1)).sum(1)
    torch.testing.assert_close(marginal.exp(), plain)
    assert (elbo <= marginal + 1e-5).all()
    assert torch.allclose(elbo, marginal) == (components == 1)
    torch.testing.assert_close(mix(scores, weights, "renormalised"), elbo.log_softmax(-1))


def test_the_role_biaffine():
    layer = RoleBiaffine(dim=3, labels=4, dropout=0.5, components=2).eval()
    left, right = torch.randn(2, 2, 5, 3)
    predicates = Predicates(torch.tensor([0, 1, 1]), torch.tensor([4, 0, 2]))
    vectors = with_bias_coordinate(left), layer.weight.view(2, 4, 4, 4), with_bias_coordinate(right)
    expected = torch.einsum("bpi,cilj,bwj->bpwcl", *vectors)
    torch.testing.assert_close(layer(left, right, predicates), predicates.select(expected))


@given(head_lists(max_words=7))
def test_shared_prefixes_equal_one_lstm_run_for_each_path(heads):
    encoder = PathEncoder(input_dim=3, relations=7, dim=4, max_up=2, max_down=2).eval()
    words = len(heads)
    states, mask = torch.randn(1, words, 3), torch.ones(1, words, dtype=torch.bool)
    relations = torch.arange(words).unsqueeze(0)
    found = encoder(states, mask, torch.tensor([heads]), relations, Predicates.from_flags(mask))

    def step(direction, dependent, word):
        relation = torch.zeros(4) if dependent is None else encoder.relations.weight[dependent]
        vector = encoder.projection(states[0, word])
        return torch.cat([encoder.directions[direction], relation, vector])

    for predicate in range(words):
        for word in range(words):
            rising, falling = walk(heads, predicate, word) or ([], [])
            steps = [encoder.outside_symbol[0]]
            if 0 < len(rising) <= 3 and len(falling) <= 2:
                steps = [step(0, None, predicate), *(step(1, w, heads[w]) for w in rising[:-1])]
                steps += [step(2, w, w) for w in falling]
            state = None
            for inputs in steps:
                state = encoder.cell(inputs, state)
            torch.testing.assert_close(found[predicate, word], state[0])


def test_a_replaced_head_changes_its_own_layer_and_later_ones():
    encoder = TransformerEncoder(3, 8, 3, 2, 8, replaced_head_layer=2).eval()
    inputs, mask = torch.randn(1, 4, 3), torch.ones(1, 4, dtype=torch.bool)
    first, second = (
        encoder.layer_outputs(inputs, mask, lambda _, heads=heads: torch.eye(4)[heads][None])
        for heads in ([0, 0, 0, 0], [1, 1, 1, 2])
    )
    assert list(map(torch.allclose, first, second)) == [True, False, False]


def test_the_span_projection_equals_a_map_of_the_joined_vector():
    vectors, projection = SpanVectors(3, 4, 2, True, 0), SpanProjection(3, 2, True, 5)
    states = torch.randn(1, 6, 3)
    spans = Spans.up_to_width(4, torch.ones(1, 6, dtype=torch.bool))
    found = projection(states, spans, *vectors(states, spans))[0]
    assert len(found) == 6 + 5 + 4 + 3
    for output, first, last in zip(found, spans.first[0], spans.last[0], strict=True):
        inside = states[0, first : last + 1]
        attended = (vectors.attention(inside).softmax(0) * inside).sum(0)
        joined = torch.cat([vectors.widths(last - first), inside[0], inside[-1], attended])
        torch.testing.assert_close(output, projection.linear(joined))


def test_the_graph_sums_its_trees_in_both_directions():
    trees = [[Tree((0, 1, 1), "___", (1, 0.5, 0.25)), Tree((2, 0, 2), "___", (0.125, 1, 1))]]
    assert adjacency(trees, 3, True)[0].tolist() == [[0, 0.625, 0.25], [0.625, 0, 1], [0.25, 1, 0]]
    assert adjacency(trees, 3, False)[0].tolist() == [[0, 2, 1], [2, 0, 1], [1, 1, 0]]


@pytest.mark.parametrize("words", [1, 3, 9])
def test_span_scores_by_width_equal_those_of_training(words):
    torch.manual_seed(0)
    scorer = SpanScorer(6, roles=2, max_width=4, attention=False, dropout=0)
    states, mask = torch.randn(2, words, 6), torch.ones(2, words, dtype=torch.bool)
    _, gathered = scorer.train().candidates(states, mask)
    _, sliced = scorer.eval().candidates(states, mask)
    torch.testing.assert_close(sliced, gathered)


def test_the_best_relations_are_those_of_the_full_scores():
    torch.manual_seed(0)
    vocab = Vocabulary(non_padded_namespaces=["*labels"])
    vocab.add_tokens_to_namespace(list("abcde"), "relation_labels")
    parser = BiaffineParser(vocab, 8, 6, 4).double().eval()
    mask = torch.arange(50) < torch.tensor([[50], [1], [37]])
    parse = parser(torch.randn(3, 50, 8, dtype=torch.double), mask)
    heads = parse.arc_scores.argmax(-1)
    expected = parser.relation_scores(parse, heads).argmax(-1)[mask]
    assert len(expected.unique()) > 1
    assert parser.best_relations(parse, heads)[mask].equal(expected)


@pytest.mark.parametrize("pool", [CharacterCnn._pool_packed, CharacterCnn._pool_padded])
def test_a_words_characters_are_convolved_as_if_it_stood_alone(pool):
    cnn = CharacterCnn(Vocabulary(tokens_to_add={NAMESPACE: list("abcdefg")}), 8, 6)
    lengths = torch.arange(12)
    ids = torch.randint(1, 9, (12, 11)) * (torch.arange(11) < lengths.unsqueeze(1))
    words = [cnn.characters(own[: max(n, 5)]).T for own, n in zip(ids, lengths, strict=True)]
    expected = torch.stack(
        [
            torch.cat([layer(word).relu().max(-1).values for layer in cnn.convolutions])
            for word in words
        ]
    )
    found, wanted = (
        [vectors, *torch.autograd.grad(vectors.square().sum(), list(cnn.parameters()))]
        for vectors in (pool(cnn, ids), expected)
    )
    torch.testing.assert_close(found, wanted)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("p", [0, 0.1, 0.5, 0.9, 1])
def test_dropout_drops_its_share_of_units_and_scales_the_rest(p, dtype):
    ones = torch.ones(100_001, dtype=dtype, requires_grad=True)
    dropped = Dropout(p)(ones)
    assert dropped.dtype == dtype
    for start in range(4):  # each part of a random number
        assert (dropped[start::4] == 0).float().mean() == pytest.approx(p, abs=0.015)
    torch.testing.assert_close(dropped * (1 - p), (dropped != 0).to(dtype), atol=0.01, rtol=0)
    assert torch.equal(torch.autograd.grad(dropped.sum(), ones)[0], dropped)
    assert torch.equal(Dropout(p).eval()(ones), ones)


def test_dropout_repeats_with_its_seed():
    torch.manual_seed(1)
    first, second = (Dropout(0.5)(torch.ones(7, 9)) for _ in range(2))
    torch.manual_seed(1)
    assert torch.equal(Dropout(0.5)(torch.ones(7, 9)), first)
    assert not torch.equal(first, second)
