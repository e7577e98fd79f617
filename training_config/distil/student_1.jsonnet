// The student learns from the teacher. It sees no sentence twice, so it needs little dropout.
local srl = import '../lib/srl.libsonnet';
local d = srl.distillation;

d.stage(
  'student_0',
  d.method { model+: { input_dropout: 0.05, view+: { dropout: 0 }, parser+: { dropout: 0 } } },
  srl.embeddings.half_e5_with_case { embedders+: { pieces+: { dropout: 0, word_dropout: 0.02 } } },
  d.gold { train: [super.train, d.lessons('*.jsonl')], training_reader+: { distort: 0.12, max_words: 80 } },
  d.schedule(encoder_lr=2e-4, lr=1.5e-3, warmup_steps=100, power=0.7, max_wordpieces=1000),
)
