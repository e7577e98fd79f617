// Xia et al., table 4 and figures 4 and 5: four methods, three seeds.
local xia = import 'xia.libsonnet';

{
  systems: {
    span_baseline: xia.system(),
    exp_hdp: xia.system(explicit=xia.both),
    imp_hdp: xia.system(implicit=xia.both),
    hybrid_hdp: xia.system(xia.both, xia.both),
  },
  baseline: 'span_baseline',
  seeds: [1, 2, 3],
  tests: xia.tests,
}
