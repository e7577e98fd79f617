import json
from types import SimpleNamespace

import pytest
import torch
from transformers import AutoModel, BertConfig, RobertaConfig, XLMRobertaConfig

from srl_plugins.modules.embedders.bert import Bert, is_plain_bert

SIZES = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 4, "vocab_size": 50}


@pytest.mark.parametrize("family", [BertConfig, RobertaConfig, XLMRobertaConfig])
def test_it_has_the_states_of_transformers_model(family):
    torch.manual_seed(0)
    config = family(num_hidden_layers=2, initializer_range=0.2, **SIZES)
    stock, values = AutoModel.from_config(config).eval(), json.loads(config.to_json_string())
    stock.pooler = None
    assert is_plain_bert(values) and not is_plain_bert(values | {"hidden_act": "relu"})
    own = Bert(SimpleNamespace(**values)).eval()
    own.load_state_dict(stock.state_dict())
    attended = (torch.arange(7) < torch.tensor([[7], [2]])).long()
    ids, options = torch.randint(5, 50, (2, 7)) * attended, {"output_hidden_states": True}
    expected, *found = (
        torch.stack(model(ids, attention_mask=attended, **options).hidden_states)[:, attended > 0]
        for model in (stock, own, own.as_transformers())
    )
    torch.testing.assert_close(found, [expected] * 2, rtol=1e-4, atol=1e-5)
    assert own.config.hidden_size == 32
