// Chen et al. 2022: mixture model, Chinese, fastText.
local srl = import '../../lib/srl.libsonnet';

srl.experiment(
  srl.methods.mixture,
  srl.embeddings.fasttext('zh'),
  srl.corpora.conll2009('Chinese', 'zh'),
  srl.training.chen(),
)
