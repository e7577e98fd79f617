// Xia et al. 2020, table 7: HybridHDP on 20,000 sentences.
local srl = import '../lib/srl.libsonnet';

srl.xia.conll2005.row(explicit=['ptb', 'ud'], implicit=['ptb', 'ud'], sentences=20000)
