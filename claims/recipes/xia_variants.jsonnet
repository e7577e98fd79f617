// One treebank, and gold trees as an upper bound. Three seeds.
local xia = import 'xia.libsonnet';

{
  systems: {
    exp_hdp_ud: xia.system(explicit=['ud']),
    exp_hdp_sd: xia.system(explicit=['sd']),
    imp_hdp_ud: xia.system(implicit=['ud']),
    imp_hdp_sd: xia.system(implicit=['sd']),
    exp_hdp_gold_trees: xia.system(gold_trees=true),
  },
  seeds: [1, 2, 3],
  tests: xia.tests,
}
