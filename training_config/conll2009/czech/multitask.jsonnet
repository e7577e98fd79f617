// Chen et al. 2022: Multitask, Czech, fastText.
local srl = import '../../lib/srl.libsonnet';

srl.experiment(
  srl.methods.multitask,
  srl.embeddings.fasttext('cs'),
  srl.corpora.conll2009('Czech', 'cs'),
  srl.training.chen(),
)
