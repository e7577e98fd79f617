// Chen et al. 2022: Multitask, Catalan, fastText.
local srl = import '../../lib/srl.libsonnet';

srl.experiment(
  srl.methods.multitask,
  srl.embeddings.fasttext('ca'),
  srl.corpora.conll2009('Catalan', 'ca'),
  srl.training.chen(),
)
