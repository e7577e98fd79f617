// The six-epoch runs that xia_variants.jsonnet and xia_convergence.jsonnet vary. Three seeds.
local xia = import 'xia.libsonnet';

{
  systems: {
    span_baseline: xia.system(),
    exp_hdp: xia.system(explicit=xia.both),
    imp_hdp: xia.system(implicit=xia.both),
  },
  baseline: 'span_baseline',
  seeds: [1, 2, 3],
  tests: xia.tests,
}
