// The recipe of the ready model, srl://en. docs/ready-model.md gives the commands.
local srl = import '../lib/srl.libsonnet';

srl.experiment(
  srl.methods.span_joint,
  srl.embeddings.half_e5,
  srl.corpora.ewt_spans_with_trees,
  srl.training.fine_tuning(epochs=18) + srl.training.frozen_wordpieces,
)
