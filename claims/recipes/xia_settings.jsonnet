// Xia et al., table 7, for six epochs: less data. Three seeds.
local xia = import 'xia.libsonnet';

{
  systems: {
    span_baseline_3k: xia.system(sentences=3000),
    hybrid_hdp_3k: xia.system(xia.both, xia.both, sentences=3000),
  },
  seeds: [1, 2, 3],
  tests: xia.tests,
}
