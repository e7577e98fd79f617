// The mixture model over a multilingual encoder (SRL_ENCODER). It trains on English alone, and can
// then label other languages. The lower layers stay as they are, to keep the languages aligned.
local srl = import '../lib/srl.libsonnet';

srl.experiment(
  srl.methods.mixture + srl.methods.light,
  srl.embeddings.encoder(
    srl.env('SRL_ENCODER', 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2'),
    { dropout: 0 },
  ),
  srl.corpora.ewt,
  srl.training.fine_tuning(epochs=2, encoder_lr=1.5e-4, warmup_steps=60) + srl.training.frozen_bottom,
)
