// The student learns from the ensemble of the second teacher and itself.
// A second pass doubles the steps without more text to label.
local d = (import '../lib/srl.libsonnet').distillation;

(import 'student_1.jsonnet') + {
  archive: d.start('student_2'),
  train_data_path: [d.gold.train, d.second_lessons],
  trainer+: { num_epochs: 2 },
}
