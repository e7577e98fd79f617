// Xia et al.'s HybridHDP with RoBERTa, on CoNLL-2012, for which the paper has no score.
local srl = import '../lib/srl.libsonnet';

srl.xia.conll2012.row(explicit=['ptb', 'ud'], implicit=['ptb', 'ud'], roberta=true)
