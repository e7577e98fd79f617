// The mixture by the paper's equations and optimiser, where its authors' code differs.
local srl = import '../../lib/srl.libsonnet';

srl.experiment(
  srl.methods.mixture_as_printed,
  srl.embeddings.fasttext('en'),
  srl.corpora.conll2009('English', 'en'),
  srl.training.chen_as_printed,
)
