// Chen et al. 2022: LISA, English, fastText.
local srl = import '../../lib/srl.libsonnet';

srl.experiment(
  srl.methods.lisa,
  srl.embeddings.fasttext('en'),
  srl.corpora.conll2009('English', 'en'),
  srl.training.chen(),
)
