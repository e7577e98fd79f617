// Xia et al.'s claims, with three times the training. The 3k pair takes about as many steps as the
// others. The roberta pair has the last four layers of roberta-base, frozen, as in the paper.
local xia = import 'xia.libsonnet';

local pair(suffix, epochs, sentences=null, roberta=false) = {
  ['span_baseline_' + suffix]: xia.system(sentences=sentences, roberta=roberta, epochs=epochs),
  ['hybrid_hdp_' + suffix]: xia.system(xia.both, xia.both, sentences=sentences, roberta=roberta, epochs=epochs),
};

{
  systems: pair('long', 18) + pair('3k_long', 71, sentences=3000) + pair('roberta', 18, roberta=true) + {
    exp_hdp_long: xia.system(explicit=xia.both, epochs=18),
    imp_hdp_long: xia.system(implicit=xia.both, epochs=18),
  },
  seeds: [1, 2, 3],
  tests: xia.tests,
}
