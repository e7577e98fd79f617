// HybridHDP by the paper's equations, where its authors' code differs.
local srl = import '../lib/srl.libsonnet';

srl.xia.conll2005.row(explicit=['ptb', 'ud'], implicit=['ptb', 'ud'], as_printed=true)
