// Xia et al. 2020, table 1: the baseline, end to end.
local srl = import '../lib/srl.libsonnet';

srl.xia.cpb.row(end_to_end=true)
