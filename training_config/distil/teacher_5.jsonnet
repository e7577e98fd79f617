// The second teacher finishes on the whole gold corpus.
local d = (import '../lib/srl.libsonnet').distillation;

d.stage(
  'teacher_4',
  d.method { model+: { input_dropout: 0.15 } },
  d.second_teacher_encoder,
  d.gold,
  d.schedule(encoder_lr=7e-5, lr=7e-4, warmup_steps=20, power=1, max_wordpieces=600, epochs=2) + d.frozen_bottom,
)
