// Chen et al. 2022: Transformer, Czech, fastText.
local srl = import '../../lib/srl.libsonnet';

srl.experiment(
  srl.methods.transformer,
  srl.embeddings.fasttext('cs'),
  srl.corpora.conll2009('Czech', 'cs'),
  srl.training.chen(),
)
