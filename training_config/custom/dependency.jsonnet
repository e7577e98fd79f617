// A dependency method (SRL_METHOD) over a fine-tuned encoder (SRL_ENCODER), on a corpus of your own.
local srl = import '../lib/srl.libsonnet';

srl.experiment(
  srl.methods[srl.env('SRL_METHOD', 'mixture')] + srl.methods.light + srl.methods.word_classes,
  srl.embeddings.minilm,
  srl.corpora.own('srl_conll2009'),
  srl.training.fine_tuning(epochs=12, warmup_steps=50),
)
