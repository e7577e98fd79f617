// Chen et al. 2022: Transformer, German, fastText.
local srl = import '../../lib/srl.libsonnet';

srl.experiment(
  srl.methods.transformer,
  srl.embeddings.fasttext('de'),
  srl.corpora.conll2009('German', 'de'),
  srl.training.chen(),
)
