// Chen et al. 2022: mixture model, English, ELMo.
local srl = import '../../lib/srl.libsonnet';

srl.experiment(
  srl.methods.mixture,
  srl.embeddings.fasttext('en') + srl.embeddings.elmo,
  srl.corpora.conll2009('English', 'en'),
  srl.training.chen(),
)
