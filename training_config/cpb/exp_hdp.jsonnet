// Xia et al. 2020, tables 2 and 4: ExpHDP with both treebanks.
local srl = import '../lib/srl.libsonnet';

srl.xia.cpb.row(explicit=['pctb', 'cdt'])
