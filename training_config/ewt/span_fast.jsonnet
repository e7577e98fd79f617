// The span model over a small fine-tuned encoder: under an hour on two CPU cores.
local srl = import '../lib/srl.libsonnet';

srl.experiment(
  srl.methods.span_baseline + srl.methods.light_spans,
  srl.embeddings.minilm,
  srl.corpora.ewt_spans,
  srl.training.fine_tuning(epochs=12),
)
