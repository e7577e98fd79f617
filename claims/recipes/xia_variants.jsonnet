// One treebank, less data, a contextual encoder, and gold trees as an upper bound.
local xia = import 'xia.libsonnet';

{
  systems: {
    exp_hdp_ud: xia.system(explicit=['ud']),
    exp_hdp_sd: xia.system(explicit=['sd']),
    imp_hdp_ud: xia.system(implicit=['ud']),
    imp_hdp_sd: xia.system(implicit=['sd']),
    span_baseline_3k: xia.system(sentences=3000),
    hybrid_hdp_3k: xia.system(xia.both, xia.both, sentences=3000),
    span_baseline_minilm: xia.system(contextual=true),
    hybrid_hdp_minilm: xia.system(xia.both, xia.both, contextual=true),
    exp_hdp_gold_trees: xia.system(gold_trees=true),
  },
  tests: xia.tests,
}
