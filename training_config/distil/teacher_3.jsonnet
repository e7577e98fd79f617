// The teacher finishes on the gold corpus, which shows every predicate and modifier.
local d = (import '../lib/srl.libsonnet').distillation;

d.stage(
  'teacher_2',
  d.method + d.wide,
  d.teacher_encoder(),
  d.gold,
  d.schedule(encoder_lr=4e-5, lr=8e-4, warmup_steps=20, power=1, max_wordpieces=700),
)
