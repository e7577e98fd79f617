// HybridHDP by the paper's equations, with the predicate's score and its mix of RoBERTa's layers.
local srl = import '../lib/srl.libsonnet';

srl.xia.conll2005.row(explicit=['ptb', 'ud'], implicit=['ptb', 'ud'], roberta=true, end_to_end=true, as_printed=true)
