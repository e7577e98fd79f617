// Xia et al. 2020, table 5: the baseline, with given predicates.
local srl = import '../lib/srl.libsonnet';

srl.xia.conll2005.row()
