// Xia et al. 2020, table 1: the baseline with RoBERTa, end to end.
local srl = import '../lib/srl.libsonnet';

srl.xia.cpb.row(roberta=true, end_to_end=true)
