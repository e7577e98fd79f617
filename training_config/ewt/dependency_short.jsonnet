// One epoch of the dependency method that SRL_METHOD names, over a small fine-tuned encoder.
local srl = import '../lib/srl.libsonnet';

srl.experiment(
  srl.methods[srl.env('SRL_METHOD', 'multitask')] + srl.methods.light_transformer,
  srl.embeddings.minilm,
  srl.corpora.ewt,
  srl.training.fine_tuning(epochs=1, lr=1e-3, warmup_steps=40),
)
