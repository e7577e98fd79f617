// Xia et al. 2020, table 1: HybridHDP with RoBERTa, end to end.
local srl = import '../lib/srl.libsonnet';

srl.xia.cpb.row(explicit=['pctb', 'cdt'], implicit=['pctb', 'cdt'], roberta=true, end_to_end=true)
