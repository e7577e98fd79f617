// Xia et al. 2020, table 1: HybridHDP with RoBERTa, with given predicates.
local srl = import '../lib/srl.libsonnet';

srl.xia.cpb.row(explicit=['pctb', 'cdt'], implicit=['pctb', 'cdt'], roberta=true)
