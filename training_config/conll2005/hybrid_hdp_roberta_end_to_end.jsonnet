// Xia et al. 2020, table 5: HybridHDP with RoBERTa, end to end.
local srl = import '../lib/srl.libsonnet';

srl.xia.conll2005.row(explicit=['ptb', 'ud'], implicit=['ptb', 'ud'], roberta=true, end_to_end=true)
