// Xia et al. 2020, table 5: the baseline with RoBERTa, end to end.
local srl = import '../lib/srl.libsonnet';

srl.xia.conll2005.row(roberta=true, end_to_end=true)
