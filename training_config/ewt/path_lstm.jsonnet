// Chen et al.'s settings, with a schedule for a corpus a fifth the size of theirs.
local srl = import '../lib/srl.libsonnet';

srl.experiment(
  srl.methods.path_lstm,
  srl.embeddings.fasttext('en'),
  srl.corpora.ewt,
  srl.training.chen(warmup_steps=1600, min_steps=20000, step_patience=4800),
)
