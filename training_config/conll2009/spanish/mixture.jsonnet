// Chen et al. 2022: mixture model, Spanish, fastText.
local srl = import '../../lib/srl.libsonnet';

srl.experiment(
  srl.methods.mixture,
  srl.embeddings.fasttext('es'),
  srl.corpora.conll2009('Spanish', 'es'),
  srl.training.chen(),
)
