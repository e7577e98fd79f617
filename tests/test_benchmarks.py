from allennlp.data import Token
from allennlp_models.structured_prediction import SrlReader

from benchmarks import srl_bert
from benchmarks.setting import Setting
from tests.data import fixture


def test_srl_bert_can_read_capitals_under_an_encoder_not_named_uncased(
    tiny_bert, tmp_path, monkeypatch
):
    monkeypatch.setenv("SRL_ENCODER", str(tiny_bert))
    config = srl_bert.training_config(Setting(tmp_path, -1), fixture("span/dev.conll05"), tmp_path)
    reader = SrlReader(bert_model_name=config["dataset_reader"]["bert_model_name"])
    instance = reader.text_to_instance([Token("The")], [0])
    assert [piece.text for piece in instance["tokens"]] == ["[CLS]", "the", "[SEP]"]
