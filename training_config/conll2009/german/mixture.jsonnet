// Chen et al. 2022: mixture model, German, fastText.
local srl = import '../../lib/srl.libsonnet';

srl.experiment(
  srl.methods.mixture,
  srl.embeddings.fasttext('de'),
  srl.corpora.conll2009('German', 'de'),
  srl.training.chen(),
)
