// Xia et al. 2020, table 5: the baseline, end to end.
local srl = import '../lib/srl.libsonnet';

srl.xia.conll2005.row(end_to_end=true)
