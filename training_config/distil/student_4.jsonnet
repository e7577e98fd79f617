// The student finishes as it did in the first round.
local d = (import '../lib/srl.libsonnet').distillation;

(import 'student_2.jsonnet') + {
  archive: d.start('student_3'),
  train_data_path: [d.gold.train, d.completed_examples],
}
