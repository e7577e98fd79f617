// The same as fine_tune.jsonnet, for an archive without frame files and letter case.
local srl = import '../lib/srl.libsonnet';

srl.experiment(
  srl.methods.span_joint,
  srl.embeddings.half_e5,
  srl.corpora.own('srl_conll2005'),
  srl.training.fine_tuning(epochs=10, encoder_lr=3e-5, lr=1e-3, warmup_steps=5)
  + srl.training.frozen_wordpieces
  + { batches: { max_wordpieces: 350 } },
) + { type: 'srl_fine_tuning', archive: srl.env('SRL_ARCHIVE', 'srl://en') }
