// Chen et al. 2022: mixture model, English, GloVe.
local srl = import '../../lib/srl.libsonnet';

srl.experiment(
  srl.methods.mixture,
  srl.embeddings.glove,
  srl.corpora.conll2009('English', 'en'),
  srl.training.chen(),
)
