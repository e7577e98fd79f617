// The second teacher is the student's heads over a larger encoder. It starts on short sentences.
local d = (import '../lib/srl.libsonnet').distillation;

d.stage(
  'student_2',
  d.method { model+: { input_dropout: 0.1 } },
  d.second_teacher_encoder,
  d.gold { train: [super.train, d.completed_examples], training_reader+: { max_words: 20 } },
  d.schedule(encoder_lr=1e-4, lr=1e-3, warmup_steps=40, power=0.15, max_wordpieces=500) + d.frozen_bottom,
) + { fresh: ['^embedder\\.', '^predicate_finder\\.', '^encoder\\..*weight_ih'] }
