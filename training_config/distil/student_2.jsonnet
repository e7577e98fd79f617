// The student finishes on the gold corpus. The examples keep it from forgetting rare rolesets.
local srl = import '../lib/srl.libsonnet';
local d = srl.distillation;

d.stage(
  'student_1',
  d.method { model+: { input_dropout: 0.1 } },
  srl.embeddings.half_e5_with_case,
  d.gold { train: [super.train, d.lessons('examples-*.jsonl')], training_reader+: { distort: 0.08 } },
  d.schedule(encoder_lr=6e-5, lr=5e-4, warmup_steps=50, power=1, max_wordpieces=1000),
)
