// Chen et al. 2022: Transformer, Spanish, fastText.
local srl = import '../../lib/srl.libsonnet';

srl.experiment(
  srl.methods.transformer,
  srl.embeddings.fasttext('es'),
  srl.corpora.conll2009('Spanish', 'es'),
  srl.training.chen(),
)
