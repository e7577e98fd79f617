// The teacher's first pass over the gold corpus, at a constant rate.
local srl = import '../lib/srl.libsonnet';
local d = srl.distillation;

srl.experiment(
  d.plain_method + d.wide,
  d.teacher_encoder(),
  d.gold,
  d.schedule(encoder_lr=8e-5, lr=2e-3, warmup_steps=60, power=0, max_wordpieces=600),
)
