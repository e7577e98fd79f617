// Xia et al. 2020, table 1: the baseline with RoBERTa, with given predicates.
local srl = import '../lib/srl.libsonnet';

srl.xia.cpb.row(roberta=true)
