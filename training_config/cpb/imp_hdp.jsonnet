// Xia et al. 2020, tables 3 and 4: ImpHDP with both treebanks.
local srl = import '../lib/srl.libsonnet';

srl.xia.cpb.row(implicit=['pctb', 'cdt'])
