// Whether the baseline of xia_converged.jsonnet would gain from twice the training. Dev only.
local xia = import 'xia.libsonnet';

{
  systems: { span_baseline_longer: xia.system(epochs=36) },
  tests: { dev: xia.tests.dev },
}
