// Chen et al.'s settings, on AnCora's dependency roles.
local srl = import '../lib/srl.libsonnet';

srl.experiment(
  srl.methods.multitask,
  srl.embeddings.fasttext('es'),
  srl.corpora.ancora,
  srl.training.chen(),
)
