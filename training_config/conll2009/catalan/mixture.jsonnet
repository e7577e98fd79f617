// Chen et al. 2022: mixture model, Catalan, fastText.
local srl = import '../../lib/srl.libsonnet';

srl.experiment(
  srl.methods.mixture,
  srl.embeddings.fasttext('ca'),
  srl.corpora.conll2009('Catalan', 'ca'),
  srl.training.chen(),
)
