// Xia et al., tables 7, 1 and 5: less data, and a contextual encoder. Three seeds.
local xia = import 'xia.libsonnet';

{
  systems: {
    span_baseline_3k: xia.system(sentences=3000),
    hybrid_hdp_3k: xia.system(xia.both, xia.both, sentences=3000),
    span_baseline_minilm: xia.system(contextual=true),
    hybrid_hdp_minilm: xia.system(xia.both, xia.both, contextual=true),
  },
  seeds: [1, 2, 3],
  tests: xia.tests,
}
