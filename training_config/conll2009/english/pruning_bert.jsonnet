// Chen et al. 2022: Pruning, English, BERT.
local srl = import '../../lib/srl.libsonnet';

srl.experiment(
  srl.methods.pruning,
  srl.embeddings.fasttext('en') + srl.embeddings.bert,
  srl.corpora.conll2009('English', 'en'),
  srl.training.chen(),
)
