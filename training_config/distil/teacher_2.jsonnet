// The teacher gains the frame files, and learns their examples beside the gold corpus.
local d = (import '../lib/srl.libsonnet').distillation;

d.stage(
  'teacher_1',
  d.method + d.wide,
  d.teacher_encoder({ dropout: 0 }),
  d.gold { train: [super.train, d.examples], training_reader+: { max_words: 60 } },
  d.schedule(encoder_lr=6e-5, lr=1.5e-3, warmup_steps=30, power=0.3, max_wordpieces=800),
)
