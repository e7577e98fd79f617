// The mixture model over a small fine-tuned encoder: under an hour on two CPU cores.
local srl = import '../lib/srl.libsonnet';

srl.experiment(
  srl.methods.mixture + srl.methods.light,
  srl.embeddings.minilm,
  srl.corpora.ewt,
  srl.training.fine_tuning(epochs=12),
)
