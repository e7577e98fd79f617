// The span model over a fine-tuned encoder (SRL_ENCODER), on a corpus of your own.
local srl = import '../lib/srl.libsonnet';

srl.experiment(
  srl.methods.span_baseline + srl.methods.light_spans + srl.methods.word_classes,
  srl.embeddings.minilm,
  srl.corpora.own('srl_conll2005'),
  srl.training.fine_tuning(epochs=12, warmup_steps=50),
)
