// Chen et al. 2022: Multitask, German, fastText.
local srl = import '../../lib/srl.libsonnet';

srl.experiment(
  srl.methods.multitask,
  srl.embeddings.fasttext('de'),
  srl.corpora.conll2009('German', 'de'),
  srl.training.chen(),
)
