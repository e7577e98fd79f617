// The ready model, trained further on a span corpus of your own. The corpus may add roles.
local srl = import '../lib/srl.libsonnet';

srl.experiment(
  srl.methods.span_framed(srl.env('SRL_FRAMES', 'data/frames')),  // the archive has their lexicon, under this name
  srl.embeddings.half_e5_with_case,
  srl.corpora.own('srl_conll2005'),
  srl.training.fine_tuning(epochs=10, encoder_lr=3e-5, lr=1e-3, warmup_steps=5)
  + srl.training.frozen_wordpieces
  + { batches: { max_wordpieces: 350 } },
) + { type: 'srl_fine_tuning', archive: srl.env('SRL_ARCHIVE', 'srl://en') }
