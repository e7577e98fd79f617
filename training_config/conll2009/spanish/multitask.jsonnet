// Chen et al. 2022: Multitask, Spanish, fastText.
local srl = import '../../lib/srl.libsonnet';

srl.experiment(
  srl.methods.multitask,
  srl.embeddings.fasttext('es'),
  srl.corpora.conll2009('Spanish', 'es'),
  srl.training.chen(),
)
