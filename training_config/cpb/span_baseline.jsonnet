// Xia et al. 2020, table 1: the baseline, with given predicates.
local srl = import '../lib/srl.libsonnet';

srl.xia.cpb.row()
