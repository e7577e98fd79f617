// The ready model's first stage, on the gold corpus alone. docs/distillation.md gives the others.
local srl = import '../lib/srl.libsonnet';

srl.experiment(
  srl.methods.span_joint,
  srl.embeddings.half_e5,
  srl.corpora.ewt_spans_with_trees,
  srl.training.fine_tuning(epochs=18) + srl.training.frozen_wordpieces,
)
