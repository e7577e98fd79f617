// Chen et al. 2022: Transformer, Catalan, fastText.
local srl = import '../../lib/srl.libsonnet';

srl.experiment(
  srl.methods.transformer,
  srl.embeddings.fasttext('ca'),
  srl.corpora.conll2009('Catalan', 'ca'),
  srl.training.chen(),
)
