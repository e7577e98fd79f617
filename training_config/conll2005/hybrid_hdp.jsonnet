// Xia et al. 2020, table 5: HybridHDP, with given predicates.
local srl = import '../lib/srl.libsonnet';

srl.xia.conll2005.row(explicit=['ptb', 'ud'], implicit=['ptb', 'ud'])
