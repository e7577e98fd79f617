// The ready model's method over a large encoder, for a GPU.
local srl = import '../lib/srl.libsonnet';

srl.experiment(
  srl.methods.span_joint { model+: { encoder+: { hidden_dim: 400 }, view: { pair_dim: 256, hidden_dim: 256 } } },
  srl.embeddings.encoder(srl.env('SRL_ENCODER', 'FacebookAI/roberta-large'), { word_dropout: 0.06 }),
  srl.corpora.ewt_spans_with_trees,
  srl.training.fine_tuning(epochs=20, encoder_lr=2e-5, lr=1e-3, warmup_steps=600) + srl.training.frozen_wordpieces,
)
